#include "viewer/play/controls.h"

#include <algorithm>
#include <glm/geometric.hpp>

#include "scene/picking.h"
#include "sim/match/player_commands.h"
#include "sim/world.h"
#include "viewer/play/line_preview.h"

namespace phalanx::viewer {
namespace {

constexpr float kLeastDrag = 6;  // Pixels.
// Orders are clicked in haste, so a right click may slip further before it draws a line.
constexpr float kLeastLine = 16;

Vec2 FixedPoint(glm::vec2 v) { return {ToFixed(v.x), ToFixed(v.y)}; }

glm::vec3 ChestOf(const AgentInstance& agent, const SceneFigure& figure) {
  return ToGlm(agent.position) + glm::vec3(0, 0, figure.height * 0.55F);
}

}  // namespace

const AgentInstance* Controls::Pick(const View& view, glm::vec2 pixel) const {
  const AgentInstance* best = nullptr;
  float least = INFINITY;
  ForEachLiving(session_.scene(), [&](const AgentInstance& agent, const SceneFigure& figure) {
    const glm::vec3 chest = ChestOf(agent, figure);
    const std::optional<glm::vec2> at = view.PixelOf(chest);
    const float off = at ? glm::distance(*at, pixel) : INFINITY;
    if (off >= least) return;
    const float reach =
        figure.height * 0.55F * view.focal_length() / glm::distance(chest, view.eye());
    if (off > std::max(reach, kLeastDrag)) return;
    least = off;
    best = &agent;
  });
  return best;
}

std::optional<std::pair<glm::vec2, glm::vec2>> Controls::box() const {
  if (!pressed_at_ || glm::distance(*pressed_at_, last_.mouse) < kLeastDrag) return std::nullopt;
  return std::pair(glm::min(*pressed_at_, last_.mouse), glm::max(*pressed_at_, last_.mouse));
}

void Controls::Select(const View& view, bool add) {
  std::set<uint16_t> touched;
  const auto banner = std::ranges::find_if(banners, [&](const PlacedBanner& one) {
    return one.banner.squad != SquadBanner::kNotOwn &&
           last_.mouse == glm::clamp(last_.mouse, one.low(), one.high());
  });
  if (const auto corners = box()) {
    ForEachLiving(session_.scene(), [&](const AgentInstance& agent, const SceneFigure& figure) {
      const std::optional<glm::vec2> at = view.PixelOf(ChestOf(agent, figure));
      if (at && *at == glm::clamp(*at, corners->first, corners->second))
        touched.insert(agent.squad);
    });
  } else if (banner != banners.end()) {
    touched.insert(banner->banner.squad);
  } else if (const AgentInstance* agent = Pick(view, last_.mouse)) {
    inspected = agent->id;
    touched.insert(agent->squad);
  }
  if (!add) selected_.clear();
  for (const SquadSummary& squad : session_.status().squads) {
    if (!squad.is_hero && touched.contains(squad.index)) selected_.insert(squad.index);
  }
}

void Controls::SelectUnit(uint16_t unit, bool add) {
  if (!add) selected_.clear();
  for (const SquadSummary& squad : session_.status().squads) {
    if (!squad.is_hero && squad.unit == unit) selected_.insert(squad.index);
  }
}

// A command names consecutive squads, so there is one for each run. `offset` is from the middle of
// the whole selection to the middle of the run.
void Controls::OrderSelected(bool queue, const SquadOrder& make) {
  const SessionStatus& status = session_.status();
  if (!status.slot) return;
  std::vector<std::pair<SquadSelection, glm::vec2>> runs;  // With the sum of their centres.
  glm::vec3 total{};
  for (const SquadSummary& squad : status.squads) {
    if (!IsSelected(squad.index)) continue;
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

void Controls::OrderTo(glm::vec2 point, bool attack, bool queue, AgentId enemy) {
  const Terrain& terrain = *session_.scene().terrain;
  OrderSelected(queue, [&](uint16_t slot, SquadSelection squads, glm::vec2 offset) {
    const Vec2 to = terrain.Confine(FixedPoint(point + offset));
    MarkOrder(point, attack);
    return attack ? AttackCommand(slot, squads, to, enemy) : MoveCommand(slot, squads, to);
  });
}

void Controls::MarkOrder(glm::vec2 point, bool attack) {
  ordered_to_ = {point, GroundHeight(*session_.scene().terrain, point)};
  ordered_attack_ = attack;
  order_age_ = 0;
}

bool Controls::HasRules2Orders() const {
  const Pack* pack = session_.scene().pack;
  return pack != nullptr && pack->rules() >= 2;
}

bool Controls::CheckRules2Order() {
  if (!session_.status().slot || SelectedSquads().empty()) return false;
  if (!HasRules2Orders()) session_.Notify("That order needs a match with rules = 2");
  return HasRules2Orders();
}

std::vector<uint32_t> Controls::SelectedSquads() const {
  std::vector<uint32_t> numbers;
  for (const SquadSummary& squad : session_.status().squads) {
    if (IsSelected(squad.index)) numbers.push_back(squad.index);
  }
  return numbers;
}

std::vector<LineStretch> Controls::DraggedLine(std::span<const Squad> squads) const {
  const Terrain& terrain = *session_.scene().terrain;
  return ShareLine(squads, SelectedSquads(), terrain.Confine(FixedPoint(right_drag_->from)),
                   terrain.Confine(FixedPoint(right_drag_->to)));
}

void Controls::FormLine(bool queue) {
  if (!CheckRules2Order()) return;
  for (LineStretch stretch : DraggedLine(KnownSquads(session_))) {
    stretch.squads.queue = queue;
    session_.Order(
        FormCommand(*session_.status().slot, stretch.squads, stretch.left, stretch.right));
  }
  MarkOrder((right_drag_->from + right_drag_->to) / 2.F, false);
}

void Controls::OrderManoeuvre(CommandCode code, const Input& input, const View& view) {
  if (!CheckRules2Order()) return;
  const Terrain& terrain = *session_.scene().terrain;
  const glm::vec2 point = view.GroundUnder(input.mouse, terrain);
  const bool patrols = code == CommandCode::kPatrol;
  const bool queue = input.HoldsShift();
  OrderSelected(queue, [&](uint16_t slot, SquadSelection squads, glm::vec2 offset) {
    const Vec2 to = terrain.Confine(FixedPoint(point + offset));
    return patrols ? PatrolCommand(slot, squads, to) : FallBackCommand(slot, squads, to);
  });
  MarkOrder(point, patrols);
}

void Controls::SetStance(SquadStance stance) {
  if (!CheckRules2Order()) return;
  OrderSelected(false, [stance](uint16_t slot, SquadSelection squads, glm::vec2) {
    return StanceCommand(slot, squads, stance);
  });
}

void Controls::MergeSelected() {
  if (!CheckRules2Order()) return;
  std::vector<uint32_t> squads = SelectedSquads();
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

void Controls::AimAction(const Input& input, const Input& before, bool over_panel,
                         const View& view) {
  const Terrain& terrain = *session_.scene().terrain;
  aimer.Hover(terrain.Confine(FixedPoint(view.GroundUnder(input.mouse, terrain))));
  if (input.buttons[kRightButton]) return aimer.Cancel();
  if (input.buttons[kLeftButton] && !before.buttons[kLeftButton] && !over_panel) aimer.Press();
  if (input.buttons[kLeftButton] || !before.buttons[kLeftButton]) return;
  const AgentInstance* agent = Pick(view, input.mouse);
  aimer.Release(agent != nullptr ? AgentId{agent->id} : AgentId{}, input.shift);
}

void Controls::PressRight(const Input& input, const View& view) {
  const glm::vec2 ground = view.GroundUnder(input.mouse, *session_.scene().terrain);
  right_drag_ = RightDrag{.pixel = input.mouse, .from = ground, .to = ground};
  const AgentInstance* target = Pick(view, input.mouse);
  if (target != nullptr && target->team != session_.status().team) {
    right_drag_->enemy = {target->id};
    right_drag_->enemy_at = ToGlm(target->position);
  }
  // Where no line can follow, the click need not wait for the release.
  if (!HasRules2Orders()) RightClick(input);
}

void Controls::DragRight(const Input& input, const View& view) {
  right_drag_->to = view.GroundUnder(input.mouse, *session_.scene().terrain);
  right_drag_->is_line = glm::distance(right_drag_->pixel, input.mouse) >= kLeastLine;
  if (input.buttons[kRightButton]) return;
  if (right_drag_->is_line) {
    FormLine(input.shift);
  } else if (HasRules2Orders()) {
    RightClick(input);
  }
  right_drag_.reset();
}

void Controls::RightClick(const Input& input) {
  if (right_drag_->enemy) {
    OrderTo(right_drag_->enemy_at, true, input.shift, right_drag_->enemy);
  } else {
    const SceneStructure* structure =
        StructureUnder(session_.scene(), FixedPoint(right_drag_->from));
    const bool is_enemys = structure != nullptr && structure->team != session_.status().team;
    OrderTo(right_drag_->from, input.control || is_enemys, input.shift);
  }
}

bool Controls::Press(int key) {
  const SessionStatus& status = session_.status();
  if (key >= '1' && key <= '6') {
    buttons_ |= HeroInput::SkillButton(key - '1');
  } else if (key == 'U') {
    if (HasRules2Orders()) {
      faces_mouse_ = !faces_mouse_;
    } else {
      session_.Notify("That order needs a match with rules = 2");
    }
  } else if (key == ' ' || key == 'F') {
    buttons_ |= key == ' ' ? HeroInput::kJump : HeroInput::kDash;
  } else if (key == 'B') {
    if (status.slot && status.hero)
      session_.Order(AutoBattleCommand(*status.slot, status.hero->steered));
  } else if (key == 'H' || key == 'X') {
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
  } else if (key == 'C') {
    aimer.Turn();
  } else if (key == 'M') {
    MergeSelected();
  } else if (key == 'J' || key == 'K' || key == 'L') {
    SetStance(key == 'J'   ? SquadStance::kAggressive
              : key == 'K' ? SquadStance::kDefensive
                           : SquadStance::kHoldFire);
  } else if (key == 'V') {
    for (const SquadSummary& squad : status.squads) {
      if (!squad.is_hero) selected_.insert(squad.index);
    }
  } else if (key == key::kTab) {
    camera.Follow(!camera.is_following() && status.hero);
  } else {
    return false;
  }
  return true;
}

void Controls::SteerHero(const Input& input, const View& view) {
  const HeroStatus& hero = *session_.status().hero;
  const glm::vec2 way = camera.ToGround({input.Axis('D', 'A'), input.Axis('W', 'S')});
  // With Shift, a skill's key only shows its path.
  if (input.HoldsShift()) buttons_ &= HeroInput::kJump | HeroInput::kDash;
  HeroInput steering{.direction = FixedPoint(way / std::max(glm::length(way), 1.F)),
                     .buttons = buttons_,
                     .face_aim = faces_mouse_};
  const glm::vec3 mouse = view.GroundUnder(input.mouse, *session_.scene().terrain);
  const Vec2 to_mouse = ClampLength(FixedPoint(mouse - ToGlm(hero.position)), 100_fx);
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

void Controls::Update(const Input& input, bool over_panel, const View& view, float seconds) {
  const SessionStatus& status = session_.status();
  const Input before = std::exchange(last_, input);
  const auto went_down = [&](MouseButton button) {
    return input.buttons[button] && !before.buttons[button] && !over_panel;
  };
  if (const auto code = std::exchange(manoeuvre_, {})) OrderManoeuvre(*code, input, view);
  const bool aims = aimer.chosen().has_value();
  if (aims) AimAction(input, before, over_panel, view);
  if (!aims && went_down(kLeftButton)) pressed_at_ = input.mouse;
  if (pressed_at_ && !input.buttons[kLeftButton]) {
    Select(view, input.shift);
    pressed_at_.reset();
  }
  if (!aims && went_down(kRightButton)) PressRight(input, view);
  if (right_drag_) DragRight(input, view);
  order_age_ += seconds;

  // The steering keys move the camera when there is nobody to steer.
  const bool steers = status.slot && status.hero && status.hero->steered;
  skill_path_.clear();
  if (steers) SteerHero(input, view);
  buttons_ = 0;
  glm::vec2 pan(input.Axis(key::kRight, key::kLeft), input.Axis(key::kUp, key::kDown));
  if (!steers && !camera.is_following())
    pan += glm::vec2(input.Axis('D', 'A'), input.Axis('W', 'S'));
  const bool drags = input.buttons[kMiddleButton] && before.buttons[kMiddleButton];
  const glm::vec2 drag =
      drags ? (input.mouse - before.mouse) / static_cast<float>(view.size().height) : glm::vec2(0);

  const glm::vec2 map_size = ToGlm(session_.scene().terrain->size());
  if (!camera.is_placed() && (!status.squads.empty() || status.tick.count > 60))
    camera.Frame(status.squads, map_size, status.team.has_value());
  if (over_panel) last_.wheel = 0;
  camera.Update(last_, pan, drag, seconds,
                status.hero ? std::optional(ToGlm(status.hero->position)) : std::nullopt, map_size);
}

std::vector<Particle> Controls::Marks() const {
  const Scene& scene = session_.scene();
  std::vector<Particle> marks;
  const auto ring = [&](glm::vec3 at, float radius, glm::vec4 colour) {
    marks.emplace_back(Particle::Shape::kRing, at, radius, colour, glm::vec3(0.2, 0, 0));
  };
  std::vector<uint8_t> chosen(selected_.empty() ? 0 : *selected_.rbegin() + 1);
  for (const uint16_t squad : selected_) chosen[squad] = 1;
  for (const SceneFigure& figure : scene.figures) {
    // An army of sprites is searched only when something is selected.
    for (size_t level = selected_.empty() ? 1 : 0; level < kDrawLevels; ++level) {
      for (const AgentInstance& agent : figure.instances[level]) {
        const bool is_hero = (agent.flags & AgentInstance::kHero) != 0;
        if (agent.health == 0 ||
            (!is_hero && (agent.squad >= chosen.size() || chosen[agent.squad] == 0)))
          continue;
        const glm::vec2 at = ToGlm(agent.position);
        ring({at, GroundHeight(*scene.terrain, at)},
             ToFloat(scene.pack->units[agent.unit].radius) * (is_hero ? 2.1F : 1.3F),
             is_hero ? glm::vec4(1, 0.82, 0.3, 0.9) : glm::vec4(0.55, 1, 0.55, 0.9));
      }
    }
  }
  if (right_drag_ && right_drag_->is_line && session_.status().slot && HasRules2Orders()) {
    const std::vector<Squad> squads = KnownSquads(session_);
    AddLinePreview(scene, squads, DraggedLine(squads), marks);
  }
  aimer.AddMarks(marks);
  for (const Vec3& at : skill_path_)
    ring(ToGlm(ToFloats(at)), &at == &skill_path_.back() ? 0.8F : 0.2F,
         glm::vec4(0.5, 0.85, 1, 0.9));
  if (order_age_ < 1) {
    const glm::vec4 colour =
        ordered_attack_ ? glm::vec4(1, 0.25, 0.2, 1) : glm::vec4(0.5, 1, 0.5, 1);
    ring(ordered_to_, 3.2F - 2.8F * order_age_, colour * (1 - order_age_));
  }
  return marks;
}

}  // namespace phalanx::viewer
