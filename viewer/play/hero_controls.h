#pragma once

#include <vector>

#include "viewer/play/camera_rig.h"
#include "viewer/play/session.h"
#include "viewer/render/particles.h"

namespace phalanx::viewer {

// Steers the player's hero from the camera's point of view, and aims its skills at the mouse.
class HeroControls {
 public:
  explicit HeroControls(Session& session) : session_(session) {}

  // False if the key is not one of the hero's.
  bool Press(int key);
  void Update(const Input& input, const CameraRig& camera, const View& view);
  // From a panel, so it aims straight ahead.
  void UseSkill(uint32_t index) { session_.Steer({.buttons = HeroInput::SkillButton(index)}); }

  // Whether the player has a living hero that is not in auto-battle.
  bool steers() const;

  // The path of the skill that is being previewed.
  void AddMarks(std::vector<Particle>& marks) const;

 private:
  void Steer(const Input& input, const CameraRig& camera, const View& view);

  Session& session_;
  uint8_t buttons_ = 0;  // Pressed since the last update.
  bool faces_mouse_ = false;
  std::vector<Vec3> skill_path_;
};

}  // namespace phalanx::viewer
