#include "viewer/play/action_aimer.h"

#include <algorithm>

#include "sim/core/standard_commands.h"
#include "viewer/render/view.h"

namespace phalanx::viewer {
namespace {

constexpr int32_t kLongestRow = 24;  // Pieces, which keeps one drag within the server's rate limit.

}  // namespace

void ActionAimer::Choose(uint32_t action) {
  const bool was_chosen = chosen_ == action;
  Cancel();
  const std::optional<uint16_t> slot = session_.status().slot;
  if (!slot || was_chosen) return;
  // An action of certain kinds of structure goes to whichever is free soonest.
  const PlayerAction& row = session_.scene().pack->actions[action];
  if (row.aim == ActionAim::kNone || (row.aim == ActionAim::kStructure && row.at[0])) {
    session_.Order(ActCommand(*slot, action));
  } else {
    chosen_ = action;
  }
}

// A drag lays pieces end to end, along whichever axis it has gone further.
std::vector<ActionAimer::Spot> ActionAimer::Spots(const StructureType& type) const {
  const Vec2 start = pressed_at_.value_or(ground_);
  const Vec2 drag = ground_ - start;
  const bool northwards = Abs(drag.y) > Abs(drag.x);
  const Fixed length = northwards ? drag.y : drag.x;
  if (Abs(length) < Max(type.size.x, type.size.y) / 2) return {{start, turned_}};
  const MapGrid& map = session_.scene().pack->map[0];
  const bool turned = northwards == (type.size.x > type.size.y);
  const Bounds first(CellsAround(map, type, start, turned), map.cell_size);
  const Fixed stride = northwards ? first.size().y : first.size().x;
  std::vector<Spot> spots;
  for (int32_t piece = 0; piece < kLongestRow && stride * piece <= Abs(length) + stride / 2;
       ++piece) {
    const Fixed offset = stride * (length < 0_fx ? -piece : piece);
    spots.push_back({session_.scene().terrain->Confine(
                         first.centre() + (northwards ? Vec2{{}, offset} : Vec2{offset, {}})),
                     turned});
  }
  return spots;
}

bool ActionAimer::LooksFree(CellRect cells) const {
  const Scene& scene = session_.scene();
  bool is_free = true;
  cells.ForEach([&](Cell cell) { is_free = is_free && scene.terrain->KindOf(cell) == 0; });
  const Bounds bounds(cells, scene.terrain->cell_size());
  return is_free && std::ranges::none_of(scene.structures, [&](const SceneStructure& one) {
           constexpr float kSlack = 0.05F;
           return one.low[0] + kSlack < ToFloat(bounds.high.x) &&
                  one.high[0] - kSlack > ToFloat(bounds.low.x) &&
                  one.low[1] + kSlack < ToFloat(bounds.high.y) &&
                  one.high[1] - kSlack > ToFloat(bounds.low.y);
         });
}

void ActionAimer::Release(AgentId agent, bool keeps_aiming) {
  const std::optional<uint16_t> slot = session_.status().slot;
  const Pack& pack = *session_.scene().pack;
  if (!pressed_at_ || !chosen_ || !slot || *chosen_ >= pack.actions.size()) return;
  const PlayerAction& action = pack.actions[*chosen_];
  if (action.place) {
    const std::vector<Spot> spots = Spots(pack.structures[action.place]);
    for (const auto& [centre, turned] : spots) {
      // A row skips what is in its way. A single piece is sent anyhow, for the server to give its
      // reason.
      if (spots.size() == 1 ||
          LooksFree(CellsAround(pack.map[0], pack.structures[action.place], centre, turned)))
        session_.Order(ActCommand(*slot, *chosen_, centre, {}, turned));
    }
  } else if (action.aim == ActionAim::kAgent) {
    session_.Order(ActCommand(*slot, *chosen_, {}, agent));
  } else {
    session_.Order(ActCommand(*slot, *chosen_, ground_));
  }
  pressed_at_.reset();
  if (!keeps_aiming) Cancel();
}

void ActionAimer::AddMarks(std::vector<Particle>& marks) const {
  const Scene& scene = session_.scene();
  if (!chosen_ || *chosen_ >= scene.pack->actions.size()) return;
  constexpr glm::vec4 kFree(0.5, 1, 0.5, 0.95);
  constexpr glm::vec4 kBlocked(1, 0.25, 0.2, 0.95);
  const auto ring = [&](Vec2 point, float radius, glm::vec4 colour) {
    const glm::vec2 at = ToGlm(point);
    marks.emplace_back(Particle::Shape::kRing, glm::vec3(at, GroundHeight(*scene.terrain, at)),
                       radius, colour, glm::vec3(0.5, 0, 0));
  };
  const Ref<StructureType> place = scene.pack->actions[*chosen_].place;
  if (!place) return ring(ground_, 1.5F, kFree);
  const Fixed cell_size = scene.terrain->cell_size();
  for (const auto& [centre, turned] : Spots(scene.pack->structures[place])) {
    const CellRect cells =
        CellsAround(scene.pack->map[0], scene.pack->structures[place], centre, turned);
    const glm::vec4 colour = LooksFree(cells) ? kFree : kBlocked;
    cells.ForEach([&](Cell cell) {
      if (cell.x == cells.first.x || cell.x == cells.last.x || cell.y == cells.first.y ||
          cell.y == cells.last.y)
        ring(scene.terrain->CentreOf(cell), ToFloat(cell_size) / 2, colour);
    });
  }
}

}  // namespace phalanx::viewer
