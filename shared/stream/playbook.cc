#include "stream/playbook.h"

#include <algorithm>
#include <utility>

#include "sim/animation/motion_matching/pose_runs.h"
#include "sim/animation/render_inputs.h"

namespace phalanx {
namespace {

// A longer source is followed by its velocity from there on, like any other movement.
constexpr Fixed kLongestRide = 4_fx;
constexpr size_t kMostPaths = 4096;

}  // namespace

Playbook::Playbook(std::shared_ptr<const Pack> pack, const Registry& registry, int ticks_per_update)
    : pack_(std::move(pack)), ticks_per_update_(std::max(ticks_per_update, 1)) {
  sets_.emplace(*pack_);
  sources_.emplace(Setup{*pack_, registry, 0});
  for (const Unit& unit : pack_->units) has_matcher_.push_back(unit.matcher ? 1 : 0);
}

// A path that turns out wrong, as when a wall is in the way, only costs a new anchor.
const std::vector<Vec2>& Playbook::PathOf(const Ride& ride) const {
  if (paths_.size() > kMostPaths) paths_.clear();
  std::vector<Vec2>& path =
      paths_[uint32_t{ride.def.index} << 16 | static_cast<uint16_t>(ride.reach)];
  if (!path.empty()) return path;
  path.emplace_back();
  if (!pack_ || ride.def.index >= pack_->sources.rows()) return path;

  const Vec3 end = {.x = Fixed::Ratio(ride.reach, Ride::kReachPerMetre)};
  Source source{.aim = end,
                .span = end,
                .heading = {.x = 1_fx},
                .def = ride.def,
                .phase = SourcePhase::kRunning,
                .away = ride.reach < 0};
  const SourceDef& def = pack_->sources[ride.def];
  const SourceType& type = sources_->TypeOf(source);
  source.duration = type.DurationOf(*pack_, def);
  Vec3 position;
  for (SourceStep step; !step.last && std::ssize(path) <= pack_->rate().Ticks(kLongestRide);) {
    step = AdvanceSource(*pack_, type, position, {}, source);
    position += step.move;
    path.push_back(position.xy());
  }
  return path;
}

TrackPoint Playbook::Offset(const Ride& ride, Tick tick) const {
  if (!ride) return {};
  const std::vector<Vec2>& path = PathOf(ride);
  const Vec2 local = path[std::clamp<int64_t>(tick - ride.begun, 0, std::ssize(path) - 1)];
  return TrackPoint::Of(ToWorld(Vec2{local.x, -local.y}, kCoarseDirections[ride.heading]));
}

bool Playbook::IsRunning(const Ride& ride, Tick tick) const {
  return ride && tick - ride.begun < std::ssize(PathOf(ride)) - 1;
}

Montage Playbook::Playing(const Track& track, Tick tick) const {
  const Montage& montage = track.montage;
  if (!montage || !pack_) return montage;
  if (track.unit >= pack_->units.rows()) return {};
  const AnimationSets::Set& set = sets_->Of({track.unit});
  if (!set.Has(montage.slot)) return {};
  const bool holds = montage.loop || montage.category() == Category::kDeath;
  return holds || montage.TimeAt(tick) < set.slots[montage.slot].length ? montage : Montage{};
}

PlayingClip Playbook::Play(const Pace& pace, Tick tick) const {
  if (!pack_ || pace.run.index >= pack_->pose_runs.rows()) return {};
  const PoseRun& run = pack_->pose_runs[pace.run];
  const int64_t passed =
      (tick - pace.told) * Fixed::kOne * pace.rate / Pace::kRateOne / pack_->rate().per_second;
  int64_t time = passed + int64_t{pace.step} * Fixed::kOne / Pace::kStepsPerSecond;
  time = run.loop ? time % run.seconds.raw : std::clamp<int64_t>(time, 0, run.seconds.raw);
  return {.time = Confine(run, Fixed::FromRaw(time)),
          .chosen = pace.told + -std::min<int64_t>(ticks_per_update_, pace.told.count),
          .run = pace.run,
          .rate = static_cast<uint16_t>(pace.rate * (PlayingClip::kRateOne / Pace::kRateOne))};
}

bool Playbook::Keeps(const Pace& pace, const PlayingClip& truth, Tick tick) const {
  if (pace.run != truth.run) return false;
  if (!truth) return true;
  const PoseRun& run = pack_->pose_runs[truth.run];
  const Fixed error = Abs(Play(pace, tick).time - truth.time);
  return error <= Pace::kError || (run.loop && run.seconds - error <= Pace::kError);
}

uint8_t Playbook::Glow(UpdateNumber age) const {
  if (age >= Track::kMemory) return 0;
  // The hit fell, on average, in the middle of its update.
  const int64_t ticks = int64_t{age} * ticks_per_update_ + (ticks_per_update_ - 1) / 2;
  const int32_t rate = pack_ ? pack_->rate().per_second : TickRate{}.per_second;
  return static_cast<uint8_t>(std::max<int64_t>(0, 255 - ticks * RenderInputs::kGlowDecay / rate));
}

}  // namespace phalanx
