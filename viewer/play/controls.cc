#include "viewer/play/controls.h"

#include <utility>

#include "viewer/play/picking.h"

namespace phalanx::viewer {

bool Controls::Press(int key) {
  if (key == 'C') {
    aimer.Turn();
  } else if (key == 'V') {
    selector.SelectAll();
  } else if (key == key::kTab) {
    camera.Follow(!camera.is_following() && session_.status().hero);
  } else {
    return hero.Press(key) || squads.Press(key);
  }
  return true;
}

void Controls::AimAction(const Input& input, const Input& before, bool over_panel,
                         const View& view) {
  const Terrain& terrain = *session_.scene().terrain;
  aimer.Hover(terrain.Confine(FromGlm(view.GroundUnder(input.mouse, terrain))));
  if (input.buttons[kRightButton]) return aimer.Cancel();
  if (input.buttons[kLeftButton] && !before.buttons[kLeftButton] && !over_panel) aimer.Press();
  if (input.buttons[kLeftButton] || !before.buttons[kLeftButton]) return;
  const AgentInstance* agent = AgentUnder(session_.scene(), view, input.mouse);
  aimer.Release(agent != nullptr ? AgentId{agent->id} : AgentId{}, input.shift);
}

void Controls::MoveCamera(Input input, const Input& before, bool over_panel, const View& view,
                          float seconds) {
  const SessionStatus& status = session_.status();
  glm::vec2 pan(input.Axis(key::kRight, key::kLeft), input.Axis(key::kUp, key::kDown));
  // The steering keys move the camera when there is nobody to steer.
  if (!hero.steers() && !camera.is_following())
    pan += glm::vec2(input.Axis('D', 'A'), input.Axis('W', 'S'));
  const bool drags = input.buttons[kMiddleButton] && before.buttons[kMiddleButton];
  const glm::vec2 drag =
      drags ? (input.mouse - before.mouse) / static_cast<float>(view.size().height) : glm::vec2(0);

  const glm::vec2 map_size = ToGlm(session_.scene().terrain->size());
  if (!camera.is_placed() && (!status.squads.empty() || status.tick.count > 60))
    camera.Frame(status.squads, map_size, status.team.has_value());
  if (over_panel) input.wheel = 0;
  camera.Update(input, pan, drag, seconds,
                status.hero ? std::optional(ToGlm(status.hero->position)) : std::nullopt, map_size);
}

void Controls::Update(const Input& input, bool over_panel, const View& view, float seconds) {
  const Input before = std::exchange(last_, input);
  // While an action is being aimed, the buttons are its alone.
  const bool aims = aimer.chosen().has_value();
  const auto went_down = [&](MouseButton button) {
    return input.buttons[button] && !before.buttons[button] && !over_panel && !aims;
  };
  squads.OrderManoeuvre(input, view);
  if (aims) AimAction(input, before, over_panel, view);
  selector.Update(input, went_down(kLeftButton), view);
  squads.Update(input, went_down(kRightButton), view, seconds);
  hero.Update(input, camera, view);
  MoveCamera(input, before, over_panel, view, seconds);
}

std::vector<Particle> Controls::Marks() const {
  std::vector<Particle> marks;
  selector.AddMarks(marks);
  squads.AddMarks(marks);
  aimer.AddMarks(marks);
  hero.AddMarks(marks);
  return marks;
}

}  // namespace phalanx::viewer
