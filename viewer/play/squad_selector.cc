#include "viewer/play/squad_selector.h"

#include <algorithm>
#include <glm/geometric.hpp>

#include "scene/picking.h"
#include "viewer/play/picking.h"

namespace phalanx::viewer {
namespace {

constexpr float kLeastDrag = 6;  // Pixels.

}  // namespace

void SquadSelector::Update(const Input& input, bool is_pressed, const View& view) {
  mouse_ = input.mouse;
  if (is_pressed) pressed_at_ = input.mouse;
  if (!pressed_at_ || input.buttons[kLeftButton]) return;
  Select(view, input.shift);
  pressed_at_.reset();
}

std::optional<std::pair<glm::vec2, glm::vec2>> SquadSelector::box() const {
  if (!pressed_at_ || glm::distance(*pressed_at_, mouse_) < kLeastDrag) return std::nullopt;
  return std::pair(glm::min(*pressed_at_, mouse_), glm::max(*pressed_at_, mouse_));
}

void SquadSelector::Select(const View& view, bool add) {
  std::set<uint16_t> touched;
  const auto banner = std::ranges::find_if(banners, [&](const PlacedBanner& one) {
    return one.banner.squad != SquadBanner::kNotOwn &&
           mouse_ == glm::clamp(mouse_, one.low(), one.high());
  });
  if (const auto corners = box()) {
    ForEachLiving(session_.scene(), [&](const AgentInstance& agent, const SceneFigure& figure) {
      const std::optional<glm::vec2> at = ChestPixel(agent, figure, view);
      if (at && *at == glm::clamp(*at, corners->first, corners->second))
        touched.insert(agent.squad);
    });
  } else if (banner != banners.end()) {
    touched.insert(banner->banner.squad);
  } else if (const AgentInstance* agent = AgentUnder(session_.scene(), view, mouse_)) {
    inspected = agent->id;
    touched.insert(agent->squad);
  }
  if (!add) selected_.clear();
  for (const SquadSummary& squad : session_.status().squads) {
    if (!squad.is_hero && touched.contains(squad.index)) selected_.insert(squad.index);
  }
}

void SquadSelector::SelectUnit(uint16_t unit, bool add) {
  if (!add) selected_.clear();
  for (const SquadSummary& squad : session_.status().squads) {
    if (!squad.is_hero && squad.unit == unit) selected_.insert(squad.index);
  }
}

void SquadSelector::SelectAll() {
  for (const SquadSummary& squad : session_.status().squads) {
    if (!squad.is_hero) selected_.insert(squad.index);
  }
}

std::vector<uint32_t> SquadSelector::SelectedSquads() const {
  std::vector<uint32_t> numbers;
  for (const SquadSummary& squad : session_.status().squads) {
    if (IsSelected(squad.index)) numbers.push_back(squad.index);
  }
  return numbers;
}

void SquadSelector::AddMarks(std::vector<Particle>& marks) const {
  const Scene& scene = session_.scene();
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
        marks.push_back(
            MarkerRing({at, GroundHeight(*scene.terrain, at)},
                       ToFloat(scene.pack->units[agent.unit].radius) * (is_hero ? 2.1F : 1.3F),
                       is_hero ? glm::vec4(1, 0.82, 0.3, 0.9) : glm::vec4(0.55, 1, 0.55, 0.9)));
      }
    }
  }
}

}  // namespace phalanx::viewer
