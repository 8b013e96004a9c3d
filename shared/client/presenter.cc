#include "client/presenter.h"

#include <algorithm>

#include "assets/art.h"

namespace phalanx {

std::string FormatLine(const Art& art, std::string_view language, const DisplayLine& line) {
  if (line.key.empty()) return line.text;
  const std::string_view pattern = art.Translate(line.key, language);
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const bool marked = i + 2 < pattern.size() && pattern[i] == '{' && pattern[i + 2] == '}';
    const size_t argument = marked ? static_cast<size_t>(pattern[i + 1] - '0') : SIZE_MAX;
    if (argument < line.arguments.size() && argument < 10) {
      text += line.arguments[argument];
      i += 2;
    } else {
      text += pattern[i];
    }
  }
  return text;
}

void Presenter::Prepare(const Pack& pack, Ref<Timeline> timeline) {
  if (timeline.index >= pack.timelines.all.size() || loading_.contains(timeline)) return;
  loading_[timeline] = loader_ ? loader_(pack, timeline) : 0;
}

void Presenter::AssetLoaded(Ref<Timeline> timeline) {
  const auto found = loading_.find(timeline);
  if (found != loading_.end() && found->second > 0) --found->second;
}

Presenter::Readiness Presenter::ReadinessOf(Ref<Timeline> timeline) const {
  const auto found = loading_.find(timeline);
  if (found == loading_.end()) return Readiness::kIdle;
  if (found->second > 0) return Readiness::kPreparing;
  const bool shown = std::ranges::count(shown_, timeline, &DisplayTimeline::timeline) > 0;
  return shown ? Readiness::kPlaying : Readiness::kReady;
}

void Presenter::Enqueue(const ScriptDisplay& display, Tick now) {
  // Time goes back when a replay is sought, or a server resumes after a power cut.
  while (!displays_.empty() && displays_.back().tick > display.tick) displays_.pop_back();
  if (displays_.empty() || displays_.back().lines != display.lines ||
      displays_.back().timelines != display.timelines) {
    displays_.push_back(display);
  }
  while (displays_.size() > 1 && displays_[1].tick <= now) displays_.pop_front();
}

const Presentation& Presenter::Update(const Pack& pack, const ScriptDisplay& display,
                                      TickTime time) {
  Enqueue(display, time.tick);
  for (const DisplayTimeline& one : display.timelines) {
    Prepare(pack, one.timeline);
    if (one.timeline.index < pack.timelines.all.size())
      Prepare(pack, pack.timelines.all[one.timeline].next);
  }
  const ScriptDisplay& current = displays_.front();
  std::erase_if(skipped_, [&](const DisplayTimeline& one) {
    return std::ranges::count(current.timelines, one) == 0;
  });
  presentation_ = {};
  shown_.clear();
  skippable_.clear();
  for (const DisplayLine& line : current.lines) {
    if (line.ends > time.tick) presentation_.lines.push_back(line);
  }
  for (const DisplayTimeline& one : current.timelines) {
    if (one.timeline.index < pack.timelines.all.size() &&
        ReadinessOf(one.timeline) == Readiness::kReady)
      Show(pack, one, time);
  }
  presentation_.can_skip = !skippable_.empty();
  return presentation_;
}

void Presenter::Show(const Pack& pack, DisplayTimeline one, TickTime time) {
  const Timeline& timeline = pack.timelines.all[one.timeline];
  const TickRate rate = pack.rate();
  const int64_t length = rate.Period(timeline.seconds);
  const int64_t ticks = std::max<int64_t>(time.tick - one.start, 0);
  const int64_t passes = timeline.wrap == Wrap::kLoop ? ticks / length : 0;
  const int64_t into = ticks - passes * length;
  // The message that a timeline has ended may be late, but the time of its end is known.
  if (into >= length && timeline.wrap == Wrap::kNone && !timeline.next) return;
  const Fixed seconds =
      into >= length ? timeline.seconds
                     : Fixed::FromRaw((into * Fixed::kOne + time.fraction.raw) / rate.per_second);
  const bool skipped = std::ranges::count(skipped_, one) > 0;
  SampleTimeline(pack, timeline, one.start + passes * length, seconds, skipped, presentation_);
  shown_.push_back(one);
  if (timeline.skippable && !skipped) skippable_.push_back(one);
}

std::vector<Ref<Timeline>> Presenter::Skip() {
  std::vector<Ref<Timeline>> timelines;
  timelines.reserve(skippable_.size());
  for (const DisplayTimeline& one : skippable_) timelines.push_back(one.timeline);
  skipped_.insert(skipped_.end(), skippable_.begin(), skippable_.end());
  skippable_.clear();
  return timelines;
}

}  // namespace phalanx
