#include "viewer/play/line_preview.h"

#include <numeric>

#include "sim/squads/formation_shape.h"
#include "sim/squads/line_layout.h"
#include "sim/world.h"

namespace phalanx::viewer {
namespace {

void AddSquadPreview(const Scene& scene, Squad squad, const LinePlace& place,
                     std::vector<Particle>& marks) {
  const Terrain& terrain = *scene.terrain;
  const Fixed radius = scene.pack->units[squad.unit].radius;
  squad.width = place.width;
  if (squad.formation != Formation::kLoose) squad.formation = Formation::kLine;
  FormationShape shape;
  shape.Draw(squad, radius);
  const Vec2 centre = terrain.Confine(place.centre);
  for (const Cell point : shape.points()) {
    const Vec2 at = centre + ToWorld(shape.OffsetOf(point), Direction(place.facing));
    // The simulation moves a place that is in a wall or off the map to free ground nearby.
    const bool is_free = at == terrain.Confine(at) && terrain.KindOf(terrain.CellAt(at)) != 1;
    const glm::vec4 colour = !is_free       ? glm::vec4(0.9, 0.2, 0.15, 0.9)
                             : point.y == 0 ? glm::vec4(1, 1, 0.8, 1)
                                            : glm::vec4(0.35, 0.7, 0.8, 0.8);
    const glm::vec2 ground = ToGlm(at);
    marks.emplace_back(Particle::Shape::kRing, glm::vec3(ground, GroundHeight(terrain, ground)),
                       ToFloat(radius) * 1.1F, colour, glm::vec3(0.45, 0, 0));
  }
}

}  // namespace

std::vector<Squad> KnownSquads(const Session& session) {
  if (const World* world = session.world()) {
    const Column<Squad>& squads = world->Get<Squads>().squads;
    return {squads.begin(), squads.end()};
  }
  std::vector<Squad> squads;
  for (const SquadSummary& summary : session.status().squads) {
    squads.resize(std::max<size_t>(squads.size(), summary.index + 1));
    squads[summary.index] = {.size = summary.alive,
                             .alive = summary.alive,
                             .centre = session.scene().terrain->Confine(summary.centre),
                             .spacing = session.scene().pack->units[summary.unit].radius * 2.5_fx,
                             .unit = Ref<Unit>::At(summary.unit)};
    squads[summary.index].formation = summary.formation;
  }
  return squads;
}

void AddLinePreview(const Scene& scene, std::span<const Squad> all,
                    std::span<const LineStretch> stretches, std::vector<Particle>& marks) {
  for (const LineStretch& stretch : stretches) {
    std::vector<uint32_t> numbers(stretch.squads.count);
    std::iota(numbers.begin(), numbers.end(), stretch.squads.first);
    const std::vector<LinePlace> places = LayOutLine(all, numbers, stretch.left, stretch.right);
    for (size_t i = 0; i < numbers.size(); ++i)
      AddSquadPreview(scene, all[numbers[i]], places[i], marks);
  }
}

}  // namespace phalanx::viewer
