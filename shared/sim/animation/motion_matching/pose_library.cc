#include "sim/animation/motion_matching/pose_library.h"

#include <algorithm>

#include "sim/animation/motion_matching/matching.h"
#include "sim/core/pack_check.h"

namespace phalanx {
namespace {

constexpr Fixed kFastestRoot = 64_fx;  // m/s on each axis.

Fixed EarliestTimeOf(const PoseChannel& channel, Fixed permutation_time) {
  const Fixed sample = channel.at + (channel.permute != Permuted::kNone ? permutation_time : 0_fx);
  const Fixed root =
      channel.origin_offset + (channel.permute == Permuted::kBoth ? permutation_time : 0_fx);
  return Min(sample, root + (channel.origin.count != 0 ? Min(channel.at, 0_fx) : 0_fx));
}

void CheckPoseSchema(PackCheck& check, const PoseSchema& schema) {
  check.Require(FeatureMeter(check.pack, schema).size() == schema.scales.count, check.pack.schemas,
                schema, "", "does not have a scale for each feature");
}

bool IsValidRun(const Pack& pack, const PoseDatabase& database, const PoseRun& run) {
  if (run.bones.count != uint64_t{run.roots.count} * database.bones.count) return false;
  // Reading past a run's end multiplies its speed, which must leave room for that.
  const std::span<const PoseRoot> roots = pack.pose_roots[run.roots];
  const Fixed longest_step =
      Scale(kFastestRoot, run.seconds.raw, int64_t{Fixed::kOne} * (run.roots.count - 1));
  const auto too_far = [&](const PoseRoot& a, const PoseRoot& b) {
    return !Within(b.position - a.position, longest_step);
  };
  return run.seconds <= Fixed::FromInt(std::min(run.roots.count, 30000U)) / 8 &&
         std::adjacent_find(roots.begin(), roots.end(), too_far) == roots.end();
}

// `run` and `pose` are where the databases before this one ended.
void CheckPoseDatabase(PackCheck& check, const PoseDatabase& database, uint32_t& run,
                       uint64_t& pose) {
  const Pack& pack = check.pack;
  const auto require = [&](bool holds, std::string_view cause) {
    check.Require(holds, pack.databases, database, "", cause);
    return holds;
  };
  const uint64_t first_pose = pose;
  bool in_order = database.runs.first == run && database.runs.count > 0 &&
                  database.runs.count % pack.schemas[database.schema].permutations == 0;
  for (const PoseRun& own : pack.pose_runs[database.runs]) {
    in_order = in_order && own.roots.first == pose;
    require(IsValidRun(pack, database, own),
            "has a clip whose root moves at more than 64 m/s: check the scale of its model");
    pose += own.roots.count;
  }
  run += database.runs.count;
  const uint64_t poses = pose - first_pose;
  const uint32_t size = pack.schemas[database.schema].scales.count;
  const uint32_t axes =
      database.search == SearchMode::kPca ? std::min(database.components, size) : 0;
  if (!require(in_order && database.features.count == poses * size && size > 0 &&
                   database.axes.count == axes * size && database.tree.count > 0,
               "has tables that do not fit together"))
    return;

  const std::span<const TreePose> tree = pack.tree_poses[database.tree];
  require(std::all_of(tree.begin(), tree.end(), [&](TreePose at) { return at.pose < poses; }),
          "has a tree with a pose that it lacks");
  bool near = true;
  int64_t square = 0;
  for (uint32_t axis = 0; const Feature feature : pack.pose_features[database.features]) {
    square = (axis++ % size == 0 ? 0 : square) + int64_t{feature.value} * feature.value;
    near = near && square <= int64_t{kFurthestPose} * kFurthestPose;
  }
  require(near, "has features that are out of range");
}

}  // namespace

PoseLibrary::PoseLibrary(const Pack& pack) : runs_(pack) {
  meters_.reserve(pack.schemas.size());
  for (const PoseSchema& schema : pack.schemas) meters_.emplace_back(pack, schema);
  indices_.reserve(pack.databases.size());
  for (const PoseDatabase& database : pack.databases) indices_.emplace_back(pack, database);

  for (const Matcher& matcher : pack.matchers) {
    Fixed reach = 0.25_fx;
    std::vector<ContactJoint>& contacts = contacts_.emplace_back();
    for (const DatabaseUse& use : pack.database_uses[matcher.databases]) {
      for (const FeatureMeter::Channel& channel :
           MeterOf(pack.databases[use.database].schema).channels()) {
        reach = Max(reach, -EarliestTimeOf(channel.def, use.permutation_time));
        const ContactJoint joint{channel.bone,
                                 NumberOfBone(pack, ContactJointOf(pack, channel.def.curve))};
        if (joint.bone != kRootBone && std::ranges::count(contacts, joint) == 0)
          contacts.push_back(joint);
      }
    }
    constexpr int32_t kGaps = PoseHistory::kSamples - 1;
    sample_ticks_.push_back((pack.rate().Period(reach) + kGaps - 1) / kGaps);
  }

  velocities_.reserve(pack.pose_roots.size());
  for (uint32_t row = 0; row < pack.pose_runs.rows(); ++row) {
    const auto run = Ref<PoseRun>::At(row);
    for (uint32_t step = 0; step < runs_[run].roots.count; ++step) {
      const Fixed time = runs_.TimeOf(run, runs_[run].roots.first + step);
      const Marker root = runs_.RootAt(run, time);
      const Vec3 move = runs_.RootAt(run, time + 1_fx / 32).position - root.position;
      velocities_.push_back(ToLocal(move.xy() * 32, Direction(root.heading)));
    }
  }
}

void PoseLibrary::Check(PackCheck& check) {
  const Pack& pack = check.pack;
  for (const PoseSchema& schema : pack.schemas) CheckPoseSchema(check, schema);
  uint32_t runs = 0;
  uint64_t poses = 0;
  for (const PoseDatabase& database : pack.databases)
    CheckPoseDatabase(check, database, runs, poses);
  if (runs != pack.pose_runs.rows() || runs >= Ref<PoseRun>::kNone || poses > kMaxPoses)
    check.flaws.push_back({std::string(PoseRun::kTable), 0, "", "do not fit the databases"});
  for (const ClipPoses& clip : pack.clip_poses) {
    check.Require(clip.bones.count >= 2 * clip.names.count, pack.clip_poses, clip, "",
                  "has fewer than two poses");
  }
  for (const ClipCurve& curve : pack.clip_curves) check.RequireRising(pack.curve_keys, curve.keys);
  for (const Matcher& matcher : pack.matchers) {
    check.Require(matcher.play_rate.x <= matcher.play_rate.y, pack.matchers, matcher, "play_rate",
                  "must give the least first");
  }
}

}  // namespace phalanx
