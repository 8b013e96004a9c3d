#pragma once

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "viewer/play/banner_layout.h"
#include "viewer/play/input.h"
#include "viewer/play/session.h"
#include "viewer/render/particles.h"

namespace phalanx::viewer {

// The player's selected squads, and the left button's clicks and drags that choose them.
class SquadSelector {
 public:
  explicit SquadSelector(const Session& session) : session_(session) {}

  // `is_pressed` says that the left button has just gone down over the battle.
  void Update(const Input& input, bool is_pressed, const View& view);
  void SelectUnit(uint16_t unit, bool add);
  void SelectAll();

  bool IsSelected(uint16_t squad) const { return selected_.contains(squad); }
  // The numbers of those that still live, rising.
  std::vector<uint32_t> SelectedSquads() const;
  // The corners of the box that is being dragged.
  std::optional<std::pair<glm::vec2, glm::vec2>> box() const;

  // Rings under the selected agents, and under heroes.
  void AddMarks(std::vector<Particle>& marks) const;

  std::optional<uint32_t> inspected;  // The agent that was clicked last.
  std::vector<PlacedBanner> banners;  // As last drawn. A click on one selects its squad.

 private:
  void Select(const View& view, bool add);

  const Session& session_;
  glm::vec2 mouse_{-1, -1};
  std::optional<glm::vec2> pressed_at_;
  std::set<uint16_t> selected_;
};

}  // namespace phalanx::viewer
