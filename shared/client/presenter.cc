#include "client/presenter.h"

#include <algorithm>

#include "assets/art.h"

namespace phalanx {

std::string Spell(const Art& art, std::string_view language, const StageLine& line) {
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
  const bool shown = std::ranges::count(shown_, timeline, &StageTimeline::timeline) > 0;
  return shown ? Readiness::kPlaying : Readiness::kReady;
}

void Presenter::Hear(const Staging& staging, Tick now) {
  // Time goes back when a replay is sought, or a server resumes after a power cut.
  while (!stagings_.empty() && stagings_.back().tick > staging.tick) stagings_.pop_back();
  if (stagings_.empty() || stagings_.back().lines != staging.lines ||
      stagings_.back().timelines != staging.timelines) {
    stagings_.push_back(staging);
  }
  while (stagings_.size() > 1 && stagings_[1].tick <= now) stagings_.pop_front();
}

const Presentation& Presenter::Update(const Pack& pack, const Staging& staging, TickTime time) {
  Hear(staging, time.tick);
  for (const StageTimeline& one : staging.timelines) {
    Prepare(pack, one.timeline);
    if (one.timeline.index < pack.timelines.all.size())
      Prepare(pack, pack.timelines.all[one.timeline].next);
  }
  const Staging& current = stagings_.front();
  std::erase_if(skipped_, [&](const StageTimeline& one) {
    return std::ranges::count(current.timelines, one) == 0;
  });
  presentation_ = {};
  shown_.clear();
  skippable_.clear();
  for (const StageLine& line : current.lines) {
    if (line.ends > time.tick) presentation_.lines.push_back(line);
  }
  for (const StageTimeline& one : current.timelines) {
    if (one.timeline.index < pack.timelines.all.size() &&
        ReadinessOf(one.timeline) == Readiness::kReady)
      Show(pack, one, time);
  }
  presentation_.can_skip = !skippable_.empty();
  return presentation_;
}

void Presenter::Show(const Pack& pack, StageTimeline one, TickTime time) {
  const Timeline& timeline = pack.timelines.all[one.timeline];
  const TickRate rate = pack.rate();
  const int64_t length = rate.Period(timeline.seconds);
  const int64_t ticks = std::max<int64_t>(time.tick - one.start, 0);
  const int64_t passes = timeline.wrap == Wrap::kLoop ? ticks / length : 0;
  const int64_t into = ticks - passes * length;
  // The news of an end may be late, but its time is known.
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
  for (const StageTimeline& one : skippable_) timelines.push_back(one.timeline);
  skipped_.insert(skipped_.end(), skippable_.begin(), skippable_.end());
  skippable_.clear();
  return timelines;
}

}  // namespace phalanx
