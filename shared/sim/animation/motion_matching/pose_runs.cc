#include "sim/animation/motion_matching/pose_runs.h"

#include <algorithm>

namespace phalanx {
namespace {

constexpr Fixed kUnchoosableEnd = 0.3_fx;

int64_t StepsOf(const PoseRun& run) { return int64_t{run.roots.count} - 1; }

// A time within a run as a count of poses, in 65536ths.
int64_t PlaceInRun(const PoseRun& run, Fixed time) {
  return int64_t{time.raw} * StepsOf(run) * Fixed::kOne / run.seconds.raw;
}

// Blends the poses on both sides of a place, of those from 0 to `last`.
Marker Between(int64_t place, int64_t last, const auto& marker_of) {
  const auto pose = static_cast<uint32_t>(std::min(place / Fixed::kOne, last - 1));
  return Lerp(marker_of(pose), marker_of(pose + 1),
              Fixed::FromRaw(place - int64_t{pose} * Fixed::kOne));
}

Marker Between(const PoseRun& run, Fixed time, const auto& marker_of) {
  return Between(PlaceInRun(run, time), StepsOf(run), marker_of);
}

}  // namespace

Fixed Confine(const PoseRun& run, Fixed time) {
  if (!run.loop) return Clamp(time, 0_fx, run.seconds);
  return {(time.raw % run.seconds.raw + run.seconds.raw) % run.seconds.raw};
}

uint32_t CountChoosable(const PoseRun& run) {
  if (run.loop) return run.roots.count - 1;  // The last is the first again.
  if (run.seconds < kUnchoosableEnd) return 0;
  return static_cast<uint32_t>((run.seconds - kUnchoosableEnd).raw * StepsOf(run) /
                               run.seconds.raw) +
         1;
}

PoseRuns::PoseRuns(const Pack& pack) : pack_(pack), database_of_run_(pack.pose_runs.size()) {
  for (uint32_t row = 0; row < pack.databases.rows(); ++row) {
    const Slice<PoseRun> runs = pack.databases[row].runs;
    std::fill_n(database_of_run_.begin() + runs.first, runs.count, Ref<PoseDatabase>::At(row));
  }
  bone_numbers_.reserve(pack.bone_names.size());
  for (const BoneName& name : pack.bone_names)
    bone_numbers_.push_back(NumberOfBone(pack, name.bone, name.is_curve));
}

Slice<PoseRun> PoseRuns::PermutationsOf(Ref<PoseRun> run) const {
  const PoseDatabase& database = pack_.databases[DatabaseOf(run)];
  const uint32_t count = pack_.schemas[database.schema].permutations;
  return {run.index - (run.index - database.runs.first) % count, count};
}

uint32_t PoseRuns::PoseAt(Ref<PoseRun> run, Fixed time) const {
  const PoseRun& def = (*this)[run];
  const int64_t pose = (time.raw * StepsOf(def) + def.seconds.raw / 2) / def.seconds.raw;
  return def.roots.first + static_cast<uint32_t>(def.loop ? pose % StepsOf(def) : pose);
}

Ref<PoseRun> PoseRuns::RunOf(uint32_t pose) const {
  const auto after = std::upper_bound(
      pack_.pose_runs.begin(), pack_.pose_runs.end(), pose,
      [](uint32_t wanted, const PoseRun& run) { return wanted < run.roots.first; });
  return Ref<PoseRun>::At(after - pack_.pose_runs.begin() - 1);
}

Fixed PoseRuns::TimeOf(Ref<PoseRun> run, uint32_t pose) const {
  const PoseRun& def = (*this)[run];
  return Scale(def.seconds, pose - def.roots.first, StepsOf(def));
}

Marker PoseRuns::RootAt(Ref<PoseRun> run, Fixed time) const {
  const PoseRun& def = (*this)[run];
  const auto root_of = [&](uint32_t pose) {
    const PoseRoot& root = pack_.pose_roots[def.roots.first + pose];
    return Marker{WithZ(root.position), root.yaw};
  };
  const Fixed inside = Confine(def, time);
  Marker root = Between(def, inside, root_of);
  if (inside == time) return root;

  const Marker first = root_of(0);
  const Marker last = root_of(def.roots.count - 1);
  if (def.loop) {
    const int32_t laps = (time - inside).raw / def.seconds.raw;
    for (int32_t lap = 0; lap < std::abs(laps); ++lap)
      root = laps > 0 ? last.Carry(SeenFrom(first, root)) : first.Carry(SeenFrom(last, root));
    return root;
  }
  const Fixed span = Min(def.seconds, kUnchoosableEnd);
  const Marker inner = Between(def, time < 0_fx ? span : def.seconds - span, root_of);
  root.position += Scale(root.position - inner.position, Abs(time - inside).raw, span.raw);
  return root;
}

Marker PoseRuns::BoneAt(Ref<PoseRun> run, BoneNumber bone, Fixed time) const {
  const PoseRun& def = (*this)[run];
  return ReadBone(pack_.databases[DatabaseOf(run)].bones, def.bones, bone,
                  PlaceInRun(def, Confine(def, time)));
}

std::optional<Marker> PoseRuns::BoneOfClip(const Matcher& matcher, Ref<Clip> clip, BoneNumber bone,
                                           Fixed phase) const {
  const std::span<const ClipPoses> clips = pack_.clip_poses[matcher.shown];
  const auto found = std::lower_bound(
      clips.begin(), clips.end(), clip.index,
      [](const ClipPoses& poses, uint32_t wanted) { return poses.clip.index < wanted; });
  if (found == clips.end() || found->clip != clip) return std::nullopt;
  const int64_t last = found->bones.count / found->names.count - 1;
  return ReadBone(found->names, found->bones, bone, phase.raw * last);
}

Marker PoseRuns::ReadBone(Slice<BoneName> names, Slice<PoseBone> bones, BoneNumber bone,
                          int64_t place) const {
  const auto numbers = std::span(bone_numbers_).subspan(names.first, names.count);
  const auto slot =
      static_cast<uint32_t>(std::find(numbers.begin(), numbers.end(), bone) - numbers.begin());
  if (slot == names.count) return {};
  return Between(place, int64_t{bones.count / names.count} - 1, [&](uint32_t pose) {
    const PoseBone& stored = pack_.pose_bones[bones.first + pose * names.count + slot];
    const auto metres = [&](size_t axis) {
      return Fixed{stored.position[axis] * (Fixed::kOne / PoseBone::kStepsPerMetre)};
    };
    return Marker{{metres(0), metres(1), metres(2)}, stored.heading};
  });
}

Marker ClipPoseSource::At(BoneNumber bone, Fixed seconds_from_now) const {
  const Fixed time = now_ + seconds_from_now;
  const Marker root = start_.Carry(SeenFrom({}, runs_.RootAt(run_, time)));
  return bone == kRootBone ? root : root.Carry(runs_.BoneAt(run_, bone, time));
}

Fixed ClipPoseSource::CurveAt(BoneNumber curve, Fixed seconds_from_now) const {
  return runs_.BoneAt(run_, curve, now_ + seconds_from_now).position.x;
}

}  // namespace phalanx
