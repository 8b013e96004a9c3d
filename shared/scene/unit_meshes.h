#pragma once

#include <vector>

#include "assets/art.h"
#include "scene/scene.h"
#include "sim/animation/pose.h"

namespace phalanx {

// Maps each unit to its figure (its animated mesh), and the pack's clips to frames of that figure's
// animation texture. A unit whose figure has not been downloaded yet gets a placeholder.
class UnitMeshes {
 public:
  // The sprite poses that stand for each of a unit's slots.
  struct Sprites {
    struct Run {
      float steps_per_time = 0;
      uint16_t first = sprite_pose::kIdle;
      uint16_t last_step = 0;
    };

    // This runs for whole armies, so it has no division and no branch.
    float Pose(const Montage& montage, bool moving, uint8_t move_slot, int32_t move_time,
               Tick tick) const {
      const int64_t walks = montage ? 0 : -1;
      const int64_t gait_slot = move_slot | (moving ? 0 : kNoSlot);
      const Run& run = by_slot[montage.slot & (gait_slot | ~walks)];
      const auto time = static_cast<float>((move_time & walks) | (montage.TimeAt(tick) & ~walks));
      // Every run that can loop has four steps.
      const auto step = static_cast<int64_t>(time * run.steps_per_time) & (montage.loop ? 3 : -1);
      return static_cast<float>(run.first +
                                std::min(std::max<int64_t>(step, 0), int64_t{run.last_step}));
    }

    std::array<Run, 256> by_slot{};
  };

  // The pack must outlive this.
  explicit UnitMeshes(const Pack& pack) : pack_(pack), sets_(pack) {}

  // Lists the figures in the scene, if the art has changed since the last call.
  void Update(const Art& art, Scene& scene);

  const AnimationSets& sets() const { return sets_; }

  // Sets an instance's frames and weights. Its unit must be set.
  void SetPose(const Pose& pose, Detail detail, AgentInstance& instance) const;

  // The frame on which a slot of a unit's animation set ends.
  float LastFrameOf(uint16_t unit, uint8_t slot) const;

  const Sprites& SpritesOf(uint16_t unit) const { return meshes_[unit].sprites; }

  // An instance of a unit at the origin, looping a category's first clip: for portraits.
  AgentInstance PortraitInstance(uint16_t unit, Category category, double seconds) const;

  // The frame that a unit shows some seconds into a clip; with no clip, into a category's first.
  float FrameAfter(uint16_t unit, Ref<Clip> clip, Category otherwise, double seconds,
                   bool loop) const;

 private:
  struct UnitMesh {
    const Figure* figure = nullptr;
    const Texture* texture = nullptr;
    std::vector<FigureClip> clips;  // By the pack's index.
    Sprites sprites;
  };

  float FrameOf(uint16_t unit, Ref<Clip> clip, Fixed frame) const;
  float FrameAt(uint16_t unit, Category category, float share) const;
  SceneFigure Describe(uint16_t unit) const;

  const Pack& pack_;
  AnimationSets sets_;
  std::vector<UnitMesh> meshes_;  // By unit.
};

}  // namespace phalanx
