#pragma once

#include <vector>

#include "assets/art.h"
#include "scene/scene.h"
#include "sim/anim/pose.h"

namespace phalanx {

// Which figure each unit wears, and where the pack's clips are in its animation texture. A unit
// whose figure has not come yet is a plain pawn.
class Wardrobe {
 public:
  // The pack must outlive this.
  explicit Wardrobe(const Pack& pack) : pack_(pack), sets_(pack) {}

  // Lists the figures in the scene, if the art has changed since the last call.
  void Update(const Art& art, Scene& scene);

  const AnimationSets& sets() const { return sets_; }

  // Sets an instance's frames and weights. Its unit must be set.
  void Dress(const Pose& pose, Detail detail, AgentInstance& instance) const;

  // The same for a sprite. This runs for whole armies, so it has no integer division.
  void DressSprite(const Montage& montage, bool moving, uint8_t move_slot, int32_t move_time,
                   Tick tick, AgentInstance& instance) const {
    const Outfit& outfit = outfits_[instance.unit];
    const auto step = [&](uint8_t slot, int64_t time, int32_t steps) {
      const float share = static_cast<float>(time) * outfit.inverse_length[slot];
      return std::clamp(static_cast<int32_t>(std::min(share, 1.F) * static_cast<float>(steps)), 0,
                        steps - 1);
    };
    uint32_t pose = sprite_pose::kIdle;
    if (montage && montage.category() == Category::kDeath) {
      pose = sprite_pose::kDeath + step(montage.slot, montage.TimeAt(tick), 3);
    } else if (montage && montage.category() != Category::kHit) {
      pose = sprite_pose::kAttack + step(montage.slot, montage.TimeAt(tick), 4);
    } else if (moving) {
      pose = sprite_pose::kMove + step(move_slot, move_time, 4);
    }
    instance.frames[0] = static_cast<float>(pose);
  }

  // A unit on the spot in a category's first clip, looping: for portraits.
  AgentInstance Mannequin(uint16_t unit, Category category, double seconds) const;

 private:
  struct Outfit {
    const Figure* figure = nullptr;
    const Texture* texture = nullptr;
    std::vector<FigureClip> clips;            // By the pack's index.
    std::array<float, 256> inverse_length{};  // By slot.
  };

  float FrameOf(uint16_t unit, Ref<Clip> clip, Fixed frame) const;
  float FrameAt(uint16_t unit, Category category, float share) const;
  SceneFigure Describe(uint16_t unit) const;

  const Pack& pack_;
  AnimationSets sets_;
  std::vector<Outfit> outfits_;  // By unit.
};

}  // namespace phalanx
