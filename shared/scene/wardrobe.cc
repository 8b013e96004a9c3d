#include "scene/wardrobe.h"

#include <algorithm>
#include <cmath>

namespace phalanx {
namespace {

// Two pyramids, base to base, in the team's colour.
Figure MakePawn() {
  Figure pawn;
  pawn.head[0] = {.low = {-0.35_fx, -0.35_fx, 0_fx}, .size = {0.7_fx, 0.7_fx, 1.7_fx}};
  constexpr std::array<Float3, 6> kCorners = {
      {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
  for (const Float3& corner : kCorners) {
    pawn.vertices.push_back({.colour = {220, 220, 220}, .team = 255});
    FigureTexel& texel = pawn.texels.emplace_back();
    for (size_t axis = 0; axis < 3; ++axis)
      texel.position[axis] = static_cast<uint16_t>((corner[axis] + 1) * 32767);
    texel.normal = PackNormal(corner);
  }
  for (uint32_t side = 0; side < 4; ++side)
    pawn.indices.insert(pawn.indices.end(), {side, (side + 1) % 4, 4, (side + 1) % 4, side, 5});
  for (FigureLevel& level : pawn.levels) level.indices = pawn.indices.rows();
  return pawn;
}

}  // namespace

void Wardrobe::Update(const Art& art, Scene& scene) {
  static const Figure pawn = MakePawn();
  bool changed = outfits_.size() != pack_.units.size();
  outfits_.resize(pack_.units.size());
  for (size_t unit = 0; unit < outfits_.size(); ++unit) {
    const Figure* figure = art.FigureOf(pack_.Read(pack_.units[unit].name));
    if (figure == nullptr) figure = &pawn;
    Outfit& outfit = outfits_[unit];
    if (outfit.figure == figure && outfit.texture == art.TextureOf(*figure)) continue;
    changed = true;
    outfit = {figure, art.TextureOf(*figure), figure->ClipsFor(pack_)};
    const auto& slots = sets_.Of(Ref<Unit>::At(unit)).slots;
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      const auto category = static_cast<Category>(slot / kSlotsPerCategory);
      if (category == Category::kIdle || category == Category::kHit) continue;
      const uint32_t steps = category == Category::kDeath ? 3 : 4;
      const uint32_t first = category == Category::kDeath  ? sprite_pose::kDeath
                             : category == Category::kMove ? sprite_pose::kMove
                                                           : sprite_pose::kAttack;
      outfit.sprites.by_slot[slot] = {
          static_cast<float>(steps) / static_cast<float>(slots[slot].length),
          static_cast<uint16_t>(first), static_cast<uint16_t>(steps - 1)};
    }
  }
  if (!changed) return;

  ++scene.cast_version;
  scene.figures.clear();
  scene.figure_of_unit.clear();
  for (size_t unit = 0; unit < outfits_.size(); ++unit) {
    const auto index =
        std::ranges::find(scene.figures, outfits_[unit].figure, &SceneFigure::figure) -
        scene.figures.begin();
    scene.figure_of_unit.push_back(static_cast<uint16_t>(index));
    if (index == std::ssize(scene.figures))
      scene.figures.push_back(Describe(static_cast<uint16_t>(unit)));
  }
}

SceneFigure Wardrobe::Describe(uint16_t unit) const {
  SceneFigure worn{.figure = outfits_[unit].figure, .texture = outfits_[unit].texture};
  const float idle = worn.sprite_frames[sprite_pose::kIdle] = FrameAt(unit, Category::kIdle, 0);
  std::vector<float> heights(worn.figure->vertices.size());
  for (uint32_t vertex = 0; vertex < heights.size(); ++vertex)
    heights[vertex] = worn.figure->PositionAt(static_cast<uint32_t>(idle), vertex)[2];
  // The highest few vertices are likely to be a spear's.
  const auto top = heights.begin() + std::ssize(heights) * 95 / 100;
  std::ranges::nth_element(heights, top);
  worn.height = *top;
  for (uint32_t i = 0; i < 4; ++i) {
    const float share = (static_cast<float>(i) + 0.5F) / 4;
    worn.sprite_frames[sprite_pose::kMove + i] = FrameAt(unit, Category::kMove, share);
    worn.sprite_frames[sprite_pose::kAttack + i] = FrameAt(unit, Category::kAttack, share);
  }
  for (uint32_t i = 0; i < 3; ++i) {
    worn.sprite_frames[sprite_pose::kDeath + i] =
        FrameAt(unit, Category::kDeath, static_cast<float>(i + 1) / 3);
  }
  return worn;
}

float Wardrobe::FrameOf(uint16_t unit, Ref<Clip> clip, Fixed frame) const {
  if (!clip) return 0;
  const FigureClip& baked = outfits_[unit].clips[clip.index];
  return static_cast<float>(baked.first_frame) +
         std::clamp(ToFloat(frame), 0.F, static_cast<float>(baked.frames - 1));
}

float Wardrobe::FrameAt(uint16_t unit, Category category, float share) const {
  const AnimationSets::Slot& slot = sets_.Of({unit}).slots[SlotNumber(category, 0)];
  return FrameOf(unit, slot.clip,
                 Lerp(Fixed::FromInt(slot.first_frame), slot.last_frame, ToFixed(share)));
}

void Wardrobe::Dress(const Pose& pose, Detail detail, AgentInstance& instance) const {
  for (size_t i = 0; i < static_cast<size_t>(detail); ++i)
    instance.frames[i] = FrameOf(instance.unit, pose.slots[i].clip, pose.slots[i].frame);
  instance.weights = pose.weights;
}

AgentInstance Wardrobe::Mannequin(uint16_t unit, Category category, double seconds) const {
  const double passes = seconds * pack_.rate().per_second * Fixed::kOne /
                        sets_.Of({unit}).slots[SlotNumber(category, 0)].length;
  return {.frames = {FrameAt(unit, category, static_cast<float>(passes - std::floor(passes)))},
          .unit = unit};
}

}  // namespace phalanx
