#include "tools/csv.h"

#include <fmt/format.h>

#include "bake/read/decimal.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/animation/animation.h"
#include "sim/combat/vitals.h"
#include "sim/content/pack.h"
#include "sim/vision/vision.h"
#include "sim/world.h"

namespace phalanx {

std::string CsvText(std::string_view text) {
  const bool formula = text.find_first_of("=+-@\t\r") == 0 && !Decimal::Parse(text).ok();
  std::string cell = formula ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell.find_first_of(",;\"\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string AgentsCsv(const World& world, std::optional<uint32_t> seen_by_team) {
  const Pack& pack = world.pack();
  const auto& agents = world.Get<Agents>();
  const auto& bodies = world.Get<Bodies>();
  const auto& vitals = world.Get<Vitals>();
  const auto& animations = world.Get<Animations>();
  const std::vector<std::string_view> categories = SplitNames(NamesOf(Category{}));
  const auto number = [fixed = Field{.type = FieldType::kFixed}](Fixed value) {
    return fixed.Format(value.raw);
  };

  const auto squad_cells = [&](Ref<Squad> index) -> std::string {
    if (!index) return ",,";
    const Squad& squad = world.Get<Squads>().squads[index];
    return fmt::format("{},{},{:d}", index.index, number(squad.morale), squad.routing);
  };

  std::string csv = "id,team,unit,x,y,z,yaw,health,anim_state,squad,morale,routing\n";
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    if (agents.life[row] == Life::kAbsent) continue;
    if (seen_by_team && !TeamSees(world.state(), *seen_by_team, row)) continue;
    const Vec3 at = bodies.At(row);
    fmt::format_to(
        std::back_inserter(csv), "{},{},{},{},{},{},{},{},{},{}\n", agents.id[row].raw,
        CsvText(pack.Read(pack.teams[agents.team[row]].name)),
        CsvText(pack.Read(pack.units[agents.unit[row]].name)), number(at.x), number(at.y),
        number(at.z), number(bodies.yaw[row].Degrees()), number(vitals.health[row]),
        categories[static_cast<size_t>(animations.StateOf(row))], squad_cells(agents.squad[row]));
  }
  return csv;
}

}  // namespace phalanx
