#include "bake/motion_matching/shown_clips.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "bake/models/guess.h"
#include "bake/models/unit_clips.h"
#include "bake/motion_matching/pose_sampler.h"

namespace phalanx {
namespace {

// As in a figure, a clip that is only a row shows the model's clip of that name. `sibling` is any
// take of that model.
std::optional<Take> TakeOfMontage(const ModelLibrary& models, std::string_view name,
                                  const Take& sibling) {
  if (const Take* own = models.FindTake(name)) return *own;
  const ModelClip* same = sibling.model().FindClip(name);
  if (same == nullptr) return std::nullopt;
  const auto rig = std::make_shared<const Rig>(sibling.rig());
  const std::shared_ptr<const ModelClip> clip(rig->model, same);
  return Take(rig, clip, {.end = same->seconds, .root_mode = GuessRootMode(rig, clip)});
}

void AddMontagePoses(const ModelLibrary& models, const Unit& unit, const PoseDatabase& database,
                     std::map<Ref<Clip>, ClipPoses>& shown, Pack& pack) {
  const auto name_of = [&](Ref<Clip> clip) { return pack.Read(pack.clips[clip].name); };
  const Take& sibling = *models.FindTake(name_of(pack.pose_runs[database.runs.first].clip));
  for (const auto [clip, category] : ClipsOfUnit(pack, unit)) {
    if (category <= Category::kMove || shown.contains(clip)) continue;
    const std::optional<Take> take = TakeOfMontage(models, name_of(clip), sibling);
    const auto is_there = [&](const BoneName& name) {
      return name.is_curve || take->model().FindNode(pack.Read(name.bone)) >= 0;
    };
    if (!take || !std::ranges::all_of(pack.bone_names[database.bones], is_there)) continue;
    const auto steps =
        static_cast<uint32_t>(std::max(1L, std::lround(take->seconds() * kPosesPerSecond)));
    shown[clip] = {clip, database.bones, SampleBones(*take, clip, steps, database.bones, pack)};
  }
}

}  // namespace

void BakeShownClips(const ModelLibrary& models, Pack& pack) {
  for (uint32_t row = 0; row < pack.matchers.rows(); ++row) {
    const std::span<const DatabaseUse> uses = pack.database_uses[pack.matchers[row].databases];
    // Each database of a matcher has the bones of all its schemas.
    const PoseDatabase& first = pack.databases[uses[0].database];
    if (first.bones.count == 0) continue;
    std::map<Ref<Clip>, ClipPoses> shown;
    for (const DatabaseUse& use : uses) {
      const PoseDatabase& database = pack.databases[use.database];
      for (const PoseRun& run : pack.pose_runs[database.runs])
        shown.emplace(run.clip, ClipPoses{run.clip, database.bones, run.bones});
    }
    for (const Unit& unit : pack.units) {
      if (unit.matcher == Ref<Matcher>::At(row)) AddMontagePoses(models, unit, first, shown, pack);
    }
    pack.matchers[row].shown = {pack.clip_poses.rows(), static_cast<uint32_t>(shown.size())};
    for (const auto& [clip, poses] : shown) pack.clip_poses.push_back(poses);
  }
}

}  // namespace phalanx
