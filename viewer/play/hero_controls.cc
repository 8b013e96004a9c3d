#include "viewer/play/hero_controls.h"

#include <algorithm>
#include <glm/geometric.hpp>

#include "sim/match/player_commands.h"

namespace phalanx::viewer {

bool HeroControls::steers() const {
  const SessionStatus& status = session_.status();
  return status.slot && status.hero && status.hero->steered;
}

bool HeroControls::Press(int key) {
  const SessionStatus& status = session_.status();
  if (key >= '1' && key <= '6') {
    buttons_ |= HeroInput::SkillButton(key - '1');
  } else if (key == 'U') {
    if (session_.RequireRules2()) faces_mouse_ = !faces_mouse_;
  } else if (key == ' ' || key == 'F') {
    buttons_ |= key == ' ' ? HeroInput::kJump : HeroInput::kDash;
  } else if (key == 'B') {
    if (status.slot && status.hero)
      session_.Order(AutoBattleCommand(*status.slot, status.hero->steered));
  } else {
    return false;
  }
  return true;
}

void HeroControls::Steer(const Input& input, const CameraRig& camera, const View& view) {
  const HeroStatus& hero = *session_.status().hero;
  const glm::vec2 way = camera.ToGround({input.Axis('D', 'A'), input.Axis('W', 'S')});
  // With Shift, a skill's key only shows its path.
  if (input.HoldsShift()) buttons_ &= HeroInput::kJump | HeroInput::kDash;
  HeroInput steering{.direction = FromGlm(way / std::max(glm::length(way), 1.F)),
                     .buttons = buttons_,
                     .face_aim = faces_mouse_};
  const glm::vec3 mouse = view.GroundUnder(input.mouse, *session_.scene().terrain);
  const Vec2 to_mouse = ClampLength(FromGlm(mouse - ToGlm(hero.position)), 100_fx);
  // Skills aim at the mouse, and a dash goes the way that the hero is steered.
  if (buttons_ > (HeroInput::kJump | HeroInput::kDash) ||
      (faces_mouse_ && (buttons_ & HeroInput::kDash) == 0)) {
    steering.aim = to_mouse;
  } else if (buttons_ != 0) {
    steering.aim = steering.direction * 20;
  }
  session_.Steer(steering);
  for (uint32_t skill = 0; input.HoldsShift() && skill < kSkillSlots; ++skill) {
    if (input.held.contains(static_cast<int>('1' + skill)))
      skill_path_ = session_.PreviewSkill(skill, to_mouse);
  }
}

void HeroControls::Update(const Input& input, const CameraRig& camera, const View& view) {
  skill_path_.clear();
  if (steers()) Steer(input, camera, view);
  buttons_ = 0;
}

void HeroControls::AddMarks(std::vector<Particle>& marks) const {
  for (const Vec3& at : skill_path_) {
    marks.push_back(MarkerRing(ToGlm(ToFloats(at)), &at == &skill_path_.back() ? 0.8F : 0.2F,
                               glm::vec4(0.5, 0.85, 1, 0.9)));
  }
}

}  // namespace phalanx::viewer
