#include "viewer/play/squad_controls.h"

#include <glm/geometric.hpp>
#include <utility>

#include "sim/world.h"
#include "viewer/play/line_preview.h"
#include "viewer/play/picking.h"

namespace phalanx::viewer {
namespace {

// Orders are clicked in haste, so a right click may slip this many pixels before it draws a line.
constexpr float kLeastLine = 16;

}  // namespace

// A command names consecutive squads, so there is one for each run. `offset` is from the middle of
// the whole selection to the middle of the run.
void SquadControls::OrderSelected(bool queue, const MakeCommand& make) {
  const SessionStatus& status = session_.status();
  if (!status.slot) return;
  std::vector<std::pair<SquadSelection, glm::vec2>> runs;  // With the sum of their centres.
  glm::vec3 total{};
  for (const SquadSummary& squad : status.squads) {
    if (!selector_.IsSelected(squad.index)) continue;
    if (runs.empty() || runs.back().first.first + runs.back().first.count != squad.index)
      runs.emplace_back(SquadSelection{squad.index, 0, queue}, glm::vec2(0));
    ++runs.back().first.count;
    runs.back().second += ToGlm(squad.centre);
    total += glm::vec3(ToGlm(squad.centre), 1);
  }
  for (const auto& [run, sum] : runs)
    session_.Order(
        make(*status.slot, run, sum / static_cast<float>(run.count) - glm::vec2(total) / total.z));
}

void SquadControls::OrderTo(glm::vec2 point, bool attack, bool queue, AgentId enemy) {
  const Terrain& terrain = *session_.scene().terrain;
  OrderSelected(queue, [&](uint16_t slot, SquadSelection squads, glm::vec2 offset) {
    const Vec2 to = terrain.Confine(FromGlm(point + offset));
    MarkOrder(point, attack);
    return attack ? AttackCommand(slot, squads, to, enemy) : MoveCommand(slot, squads, to);
  });
}

void SquadControls::MarkOrder(glm::vec2 point, bool attack) {
  ordered_to_ = {point, GroundHeight(*session_.scene().terrain, point)};
  ordered_attack_ = attack;
  order_age_ = 0;
}

bool SquadControls::CheckRules2Order() {
  return session_.status().slot && !selector_.SelectedSquads().empty() && session_.RequireRules2();
}

std::vector<LineStretch> SquadControls::DraggedLine(std::span<const Squad> squads) const {
  const Terrain& terrain = *session_.scene().terrain;
  return ShareLine(squads, selector_.SelectedSquads(), terrain.Confine(FromGlm(right_drag_->from)),
                   terrain.Confine(FromGlm(right_drag_->to)));
}

void SquadControls::FormLine(bool queue) {
  if (!CheckRules2Order()) return;
  for (LineStretch stretch : DraggedLine(KnownSquads(session_))) {
    stretch.squads.queue = queue;
    session_.Order(
        FormCommand(*session_.status().slot, stretch.squads, stretch.left, stretch.right));
  }
  MarkOrder((right_drag_->from + right_drag_->to) / 2.F, false);
}

void SquadControls::OrderManoeuvre(const Input& input, const View& view) {
  const std::optional<CommandCode> code = std::exchange(manoeuvre_, {});
  if (!code || !CheckRules2Order()) return;
  const Terrain& terrain = *session_.scene().terrain;
  const glm::vec2 point = view.GroundUnder(input.mouse, terrain);
  const bool patrols = code == CommandCode::kPatrol;
  const bool queue = input.HoldsShift();
  OrderSelected(queue, [&](uint16_t slot, SquadSelection squads, glm::vec2 offset) {
    const Vec2 to = terrain.Confine(FromGlm(point + offset));
    return patrols ? PatrolCommand(slot, squads, to) : FallBackCommand(slot, squads, to);
  });
  MarkOrder(point, patrols);
}

void SquadControls::SetStance(SquadStance stance) {
  if (!CheckRules2Order()) return;
  OrderSelected(false, [stance](uint16_t slot, SquadSelection squads, glm::vec2) {
    return StanceCommand(slot, squads, stance);
  });
}

void SquadControls::MergeSelected() {
  if (!CheckRules2Order()) return;
  std::vector<uint32_t> squads = selector_.SelectedSquads();
  const uint16_t slot = *session_.status().slot;
  if (const World* world = session_.world(); world != nullptr && squads.size() > 1) {
    const std::vector<Command> commands = MergeCommands(world->state(), slot, squads);
    if (commands.empty()) session_.Notify("Those squads cannot merge");
    for (const Command& command : commands) session_.Order(command);
    return;
  }
  // A streamed client cannot tell which squads are neighbours. A squad that was split off has a
  // higher number than its parent, which takes it in, so a lone last squad needs no command.
  if (squads.size() > 1 && squads.back() != squads[squads.size() - 2] + 1) squads.pop_back();
  for (size_t first = 0, last = 1; first < squads.size(); first = last++) {
    while (last < squads.size() && squads[last] == squads[last - 1] + 1) ++last;
    session_.Order(MergeCommand(slot, {squads[first], static_cast<uint32_t>(last - first)}));
  }
}

void SquadControls::PressRight(const Input& input, const View& view) {
  const glm::vec2 ground = view.GroundUnder(input.mouse, *session_.scene().terrain);
  right_drag_ = RightDrag{.pixel = input.mouse, .from = ground, .to = ground};
  const AgentInstance* target = AgentUnder(session_.scene(), view, input.mouse);
  if (target != nullptr && target->team != session_.status().team) {
    right_drag_->enemy = {target->id};
    right_drag_->enemy_at = ToGlm(target->position);
  }
  // Where no line can follow, the click need not wait for the release.
  if (!session_.has_rules_2()) RightClick(input);
}

void SquadControls::DragRight(const Input& input, const View& view) {
  right_drag_->to = view.GroundUnder(input.mouse, *session_.scene().terrain);
  right_drag_->is_line = glm::distance(right_drag_->pixel, input.mouse) >= kLeastLine;
  if (input.buttons[kRightButton]) return;
  if (right_drag_->is_line) {
    FormLine(input.shift);
  } else if (session_.has_rules_2()) {
    RightClick(input);
  }
  right_drag_.reset();
}

void SquadControls::RightClick(const Input& input) {
  if (right_drag_->enemy) {
    OrderTo(right_drag_->enemy_at, true, input.shift, right_drag_->enemy);
  } else {
    const SceneStructure* structure = StructureUnder(session_.scene(), FromGlm(right_drag_->from));
    const bool is_enemys = structure != nullptr && structure->team != session_.status().team;
    OrderTo(right_drag_->from, input.control || is_enemys, input.shift);
  }
}

bool SquadControls::Press(int key) {
  if (key == 'H' || key == 'X') {
    OrderSelected(false, [key](uint16_t slot, SquadSelection squads, glm::vec2) {
      return key == 'H' ? HoldCommand(slot, squads) : StopCommand(slot, squads);
    });
  } else if (key == 'G') {
    OrderSelected(false, [](uint16_t slot, SquadSelection squads, glm::vec2) {
      return AttackCommand(slot, squads);
    });
  } else if (key == 'T') {
    formation_ = static_cast<uint8_t>((formation_ + 1) % 4);
    OrderSelected(false, [this](uint16_t slot, SquadSelection squads, glm::vec2) {
      return FormationCommand(slot, squads, static_cast<Formation>(formation_));
    });
  } else if (key == 'R' || key == 'P') {
    manoeuvre_ = key == 'R' ? CommandCode::kFallBack : CommandCode::kPatrol;
  } else if (key == 'Z') {
    if (CheckRules2Order()) {
      OrderSelected(false, [](uint16_t slot, SquadSelection squads, glm::vec2) {
        return SplitCommand(slot, squads);
      });
    }
  } else if (key == 'M') {
    MergeSelected();
  } else if (key == 'J' || key == 'K' || key == 'L') {
    SetStance(key == 'J'   ? SquadStance::kAggressive
              : key == 'K' ? SquadStance::kDefensive
                           : SquadStance::kHoldFire);
  } else {
    return false;
  }
  return true;
}

void SquadControls::Update(const Input& input, bool is_pressed, const View& view, float seconds) {
  if (is_pressed) PressRight(input, view);
  if (right_drag_) DragRight(input, view);
  order_age_ += seconds;
}

void SquadControls::AddMarks(std::vector<Particle>& marks) const {
  if (right_drag_ && right_drag_->is_line && session_.status().slot && session_.has_rules_2()) {
    const std::vector<Squad> squads = KnownSquads(session_);
    AddLinePreview(session_.scene(), squads, DraggedLine(squads), marks);
  }
  if (order_age_ < 1) {
    const glm::vec4 colour =
        ordered_attack_ ? glm::vec4(1, 0.25, 0.2, 1) : glm::vec4(0.5, 1, 0.5, 1);
    marks.push_back(MarkerRing(ordered_to_, 3.2F - 2.8F * order_age_, colour * (1 - order_age_)));
  }
}

}  // namespace phalanx::viewer
