#include "client/presenter.h"

#include <algorithm>

#include "assets/art.h"
#include "sim/script/markers.h"

namespace phalanx {
namespace {

// A streamed client has its portraits from the server.
bool FitsPack(const MessagePortrait& portrait, const Pack& pack) {
  return portrait.unit.index < pack.units.size() && portrait.team.index < pack.teams.size() &&
         (!portrait.clip || portrait.clip.index < pack.clips.size()) && portrait.zoom >= 1_fx;
}

ShownMarker MarkerAt(const DisplayMarker& marker, TickRate rate, TickTime time) {
  const int64_t ticks =
      std::clamp<int64_t>(time.tick - marker.sampled, 0, rate.Ticks(kReckonedSeconds));
  const Fixed seconds = Fixed::FromRaw((ticks * Fixed::kOne + time.fraction.raw) / rate.per_second);
  return {marker.id, Reckon(marker.at, marker.velocity, seconds), marker.on_agent};
}

}  // namespace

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

bool Presenter::Want(const Pack& pack, Ref<Timeline> timeline) {
  if (!is_loaded_ || timeline.index >= pack.timelines.all.size()) return true;
  bool has_all = true;
  for (const TimelineAsset& asset : AssetsOf(pack, pack.timelines.all[timeline])) {
    if (is_loaded_(asset)) continue;
    has_all = false;
    if (std::ranges::count(presentation_.wanted, asset) == 0) presentation_.wanted.push_back(asset);
  }
  return has_all;
}

void Presenter::WantComing(const Pack& pack, const ScriptDisplay& display) {
  const Column<Timeline>& all = pack.timelines.all;
  for (const DisplayTimeline& one : display.timelines) {
    Want(pack, one.timeline);
    if (one.timeline.index < all.size()) Want(pack, all[one.timeline].next);
  }
  for (const Ref<Timeline> timeline : display.prepared) Want(pack, timeline);
  for (uint32_t row = 0; row < all.rows(); ++row) {
    if (all[row].preload) Want(pack, Ref<Timeline>::At(row));
  }
}

void Presenter::Enqueue(const ScriptDisplay& display, Tick now) {
  // Time goes back when a replay is sought, or a server resumes after a power cut.
  while (!displays_.empty() && displays_.back().tick > display.tick) displays_.pop_back();
  if (displays_.empty() || displays_.back().lines != display.lines ||
      displays_.back().timelines != display.timelines ||
      displays_.back().markers != display.markers) {
    displays_.push_back(display);
  }
  while (displays_.size() > 1 && displays_[1].tick <= now) displays_.pop_front();
}

const Presentation& Presenter::Update(const Pack& pack, const ScriptDisplay& display,
                                      TickTime time) {
  Enqueue(display, time.tick);
  const ScriptDisplay& current = displays_.front();
  std::erase_if(skipped_, [&](const DisplayTimeline& one) {
    return std::ranges::count(current.timelines, one) == 0;
  });
  presentation_ = {};
  skippable_.clear();
  for (const DisplayLine& line : current.lines) {
    if (line.ends <= time.tick) continue;
    std::optional<MessagePortrait>& portrait = presentation_.lines.emplace_back(line).portrait;
    if (portrait && !FitsPack(*portrait, pack)) portrait.reset();
  }
  for (const DisplayMarker& marker : current.markers) {
    if (marker.ends > time.tick)
      presentation_.markers.push_back(MarkerAt(marker, pack.rate(), time));
  }
  for (const DisplayTimeline& one : current.timelines) {
    if (one.timeline.index < pack.timelines.all.size()) Show(pack, one, time);
  }
  WantComing(pack, display);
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
  if (Want(pack, one.timeline)) {
    SampleTimeline(pack, one.timeline, one.start + passes * length, seconds, skipped,
                   presentation_);
  } else if (timeline.camera.count > 0 && !skipped) {
    const CameraKey& first = pack.timelines.camera[timeline.camera][0];
    presentation_.camera = {first.from, first.look, first.fov};
    presentation_.camera_owner = one.timeline;
    presentation_.fade = {.opacity = 1_fx};
  } else {
    return;
  }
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
