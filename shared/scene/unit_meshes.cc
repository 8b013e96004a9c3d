#include "scene/unit_meshes.h"

#include <algorithm>
#include <cmath>

namespace phalanx {
namespace {

// The placeholder mesh: two pyramids, base to base, in the team's colour.
Figure MakePlaceholder() {
  Figure placeholder;
  placeholder.head[0] = {.low = {-0.35_fx, -0.35_fx, 0_fx}, .size = {0.7_fx, 0.7_fx, 1.7_fx}};
  constexpr std::array<Float3, 6> kCorners = {
      {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
  for (const Float3& corner : kCorners) {
    placeholder.vertices.push_back({.colour = {220, 220, 220}, .team = 255});
    FigureTexel& texel = placeholder.texels.emplace_back();
    for (size_t axis = 0; axis < 3; ++axis)
      texel.position[axis] = static_cast<uint16_t>((corner[axis] + 1) * 32767);
    texel.normal = PackNormal(corner);
  }
  for (uint32_t side = 0; side < 4; ++side)
    placeholder.indices.insert(placeholder.indices.end(),
                               {side, (side + 1) % 4, 4, (side + 1) % 4, side, 5});
  for (FigureLevel& level : placeholder.levels) level.indices = placeholder.indices.rows();
  return placeholder;
}

}  // namespace

void UnitMeshes::Update(const Art& art, Scene& scene) {
  static const Figure placeholder = MakePlaceholder();
  bool changed = meshes_.size() != pack_.units.size();
  meshes_.resize(pack_.units.size());
  for (size_t unit = 0; unit < meshes_.size(); ++unit) {
    const Figure* figure = art.FigureOf(pack_.Read(pack_.units[unit].name));
    if (figure == nullptr) figure = &placeholder;
    UnitMesh& mesh = meshes_[unit];
    if (mesh.figure == figure && mesh.texture == art.TextureOf(*figure)) continue;
    changed = true;
    mesh = {figure, art.TextureOf(*figure), figure->ClipsFor(pack_)};
    const auto& slots = sets_.Of(Ref<Unit>::At(unit)).slots;
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      const auto category = static_cast<Category>(slot / kSlotsPerCategory);
      if (category == Category::kIdle || category == Category::kHit) continue;
      const uint32_t steps = category == Category::kDeath ? 3 : 4;
      const uint32_t first = category == Category::kDeath  ? sprite_pose::kDeath
                             : category == Category::kMove ? sprite_pose::kMove
                                                           : sprite_pose::kAttack;
      mesh.sprites.by_slot[slot] = {
          static_cast<float>(steps) / static_cast<float>(slots[slot].length),
          static_cast<uint16_t>(first), static_cast<uint16_t>(steps - 1)};
    }
  }
  if (!changed) return;

  ++scene.figures_version;
  scene.figures.clear();
  scene.figure_of_unit.clear();
  for (size_t unit = 0; unit < meshes_.size(); ++unit) {
    const auto index =
        std::ranges::find(scene.figures, meshes_[unit].figure, &SceneFigure::figure) -
        scene.figures.begin();
    scene.figure_of_unit.push_back(static_cast<uint16_t>(index));
    if (index == std::ssize(scene.figures))
      scene.figures.push_back(Describe(static_cast<uint16_t>(unit)));
  }
}

SceneFigure UnitMeshes::Describe(uint16_t unit) const {
  SceneFigure described{.figure = meshes_[unit].figure, .texture = meshes_[unit].texture};
  const float idle = described.sprite_frames[sprite_pose::kIdle] =
      FrameAt(unit, Category::kIdle, 0);
  std::vector<float> heights(described.figure->vertices.size());
  for (uint32_t vertex = 0; vertex < heights.size(); ++vertex)
    heights[vertex] = described.figure->PositionAt(static_cast<uint32_t>(idle), vertex)[2];
  // The highest few vertices are likely to be a spear's.
  const auto top = heights.begin() + std::ssize(heights) * 95 / 100;
  std::ranges::nth_element(heights, top);
  described.height = *top;
  for (uint32_t i = 0; i < 4; ++i) {
    const float share = (static_cast<float>(i) + 0.5F) / 4;
    described.sprite_frames[sprite_pose::kMove + i] = FrameAt(unit, Category::kMove, share);
    described.sprite_frames[sprite_pose::kAttack + i] = FrameAt(unit, Category::kAttack, share);
  }
  for (uint32_t i = 0; i < 3; ++i) {
    described.sprite_frames[sprite_pose::kDeath + i] =
        FrameAt(unit, Category::kDeath, static_cast<float>(i + 1) / 3);
  }
  return described;
}

float UnitMeshes::FrameOf(uint16_t unit, Ref<Clip> clip, Fixed frame) const {
  if (!clip) return 0;
  const FigureClip& baked = meshes_[unit].clips[clip.index];
  return static_cast<float>(baked.first_frame) +
         std::clamp(ToFloat(frame), 0.F, static_cast<float>(baked.frames - 1));
}

float UnitMeshes::FrameAt(uint16_t unit, Category category, float share) const {
  const AnimationSets::Slot& slot = sets_.Of({unit}).slots[SlotNumber(category, 0)];
  return FrameOf(unit, slot.clip,
                 Lerp(Fixed::FromInt(slot.first_frame), slot.last_frame, ToFixed(share)));
}

float UnitMeshes::LastFrameOf(uint16_t unit, uint8_t slot) const {
  const AnimationSets::Slot& played = sets_.Of({unit}).slots[slot];
  return FrameOf(unit, played.clip, played.last_frame);
}

void UnitMeshes::SetPose(const Pose& pose, Detail detail, AgentInstance& instance) const {
  for (size_t i = 0; i < static_cast<size_t>(detail); ++i)
    instance.frames[i] = FrameOf(instance.unit, pose.slots[i].clip, pose.slots[i].frame);
  instance.weights = pose.weights;
}

AgentInstance UnitMeshes::PortraitInstance(uint16_t unit, Category category, double seconds) const {
  const double passes = seconds * pack_.rate().per_second * Fixed::kOne /
                        sets_.Of({unit}).slots[SlotNumber(category, 0)].length;
  return {.frames = {FrameAt(unit, category, static_cast<float>(passes - std::floor(passes)))},
          .unit = unit};
}

float UnitMeshes::FrameAfter(uint16_t unit, Ref<Clip> clip, Category otherwise, double seconds,
                             bool loop) const {
  if (!clip) return PortraitInstance(unit, otherwise, seconds).frames[0];
  const Clip& played = pack_.clips[clip];
  const double length = ToFloat(played.seconds);
  const double into = loop ? std::fmod(seconds, length) : std::min(seconds, length);
  return FrameOf(unit, clip, ToFixed(static_cast<float>(into * played.frame_rate)));
}

}  // namespace phalanx
