#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/match/player_commands.h"
#include "stream/squad_selection.h"
#include "viewer/play/squad_selector.h"

namespace phalanx::viewer {

// Turns the right button and the order keys into commands for the selected squads.
class SquadControls {
 public:
  SquadControls(Session& session, const SquadSelector& selector)
      : session_(session), selector_(selector) {}

  // False if the key gives no order.
  bool Press(int key);
  // Gives the order of a key that is aimed at the mouse, if one has been pressed.
  void OrderManoeuvre(const Input& input, const View& view);
  // `is_pressed` says that the right button has just gone down over the battle.
  void Update(const Input& input, bool is_pressed, const View& view, float seconds);

  void OrderTo(glm::vec2 point, bool attack, bool queue, AgentId enemy = {});
  void SetStance(SquadStance stance);

  // The places of a line that is being dragged, and where the last order went.
  void AddMarks(std::vector<Particle>& marks) const;

 private:
  using MakeCommand = std::function<Command(uint16_t slot, SquadSelection, glm::vec2 offset)>;

  // The right button, from its press to its release.
  struct RightDrag {
    glm::vec2 pixel;  // Where it was pressed.
    glm::vec2 from;   // The ground there.
    glm::vec2 to;     // The ground under the mouse now.
    AgentId enemy;    // Whom it was pressed on.
    glm::vec2 enemy_at;
    bool is_line = false;  // The mouse is too far from `pixel` for a click.
  };

  void PressRight(const Input& input, const View& view);
  void DragRight(const Input& input, const View& view);
  void RightClick(const Input& input);
  // Whether the selection can be given an order of rules 2. It tells the player if the rules forbid
  // it.
  bool CheckRules2Order();
  std::vector<LineStretch> DraggedLine(std::span<const Squad> squads) const;
  void FormLine(bool queue);
  void MergeSelected();
  void MarkOrder(glm::vec2 point, bool attack);
  void OrderSelected(bool queue, const MakeCommand& make);

  Session& session_;
  const SquadSelector& selector_;
  std::optional<RightDrag> right_drag_;
  std::optional<CommandCode> manoeuvre_;  // Its key has been pressed since the last update.
  uint8_t formation_ = 0;
  glm::vec3 ordered_to_{};
  bool ordered_attack_ = false;
  float order_age_ = 1;  // Seconds.
};

}  // namespace phalanx::viewer
