#include "bake/models/unit_clips.h"

namespace phalanx {

std::vector<UnitClip> ClipsOfUnit(const Pack& pack, const Unit& unit) {
  std::vector<UnitClip> clips;
  const AnimationSet& set = pack.animations[unit.animations];
  for (uint32_t category = 0; category < kCategories; ++category) {
    for (const AnimationSlot& slot : pack.animation_slots[set.slots[category]])
      clips.push_back({slot.clip, static_cast<Category>(category)});
  }
  if (!unit.matcher) return clips;
  for (const DatabaseUse& use : pack.database_uses[pack.matchers[unit.matcher].databases]) {
    for (const PoseRun& run : pack.pose_runs[pack.databases[use.database].runs])
      clips.push_back({run.clip, Category::kMove});
  }
  return clips;
}

}  // namespace phalanx
