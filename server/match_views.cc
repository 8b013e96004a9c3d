#include "server/match_views.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "launch/summary.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/content/pack.h"
#include "sim/core/match_state.h"
#include "sim/nav/terrain.h"

namespace phalanx {
namespace {

constexpr int32_t kMapSquares = 200;  // Along the longer side.

Json PlayerJson(const World& world, uint32_t slot, const PlayerRecord* record) {
  const Pack& pack = world.pack();
  const auto& match = world.Get<Match>();
  Tally sum;
  for (uint32_t unit = 0; unit < pack.units.rows(); ++unit) {
    const Tally& tally = match.tallies[match.TallyRow(slot, Ref<Unit>::At(unit))];
    sum += tally;
  }
  const PlayerRecord nobody;
  const PlayerRecord& player = record != nullptr ? *record : nobody;
  const Ref<Team> team = pack.slots[slot].team;
  return {{"slot", pack.Read(pack.slots[slot].name)},
          {"team", pack.Read(pack.teams[team].name)},
          {"name", record != nullptr ? Json(player.ticket.name) : Json()},
          {"won", match.status[0].winner == team},
          {"surrendered", match.seats[slot].surrendered},
          {"kills", sum.kills},
          {"losses", sum.losses},
          {"damage", sum.damage / Fixed::kOne},
          {"commands", player.accepted},
          {"refused", player.refused},
          {"connections", player.connections},
          {"connected", player.connected}};
}

}  // namespace

Json ResultJson(const World& world, std::span<const PlayerRecord> players) {
  std::vector<Json> slots;
  for (uint32_t slot = 0; slot < world.pack().slots.rows(); ++slot) {
    const auto found = std::ranges::find_if(
        players, [slot](const PlayerRecord& player) { return player.ticket.slot == slot; });
    slots.push_back(PlayerJson(world, slot, found != players.end() ? &*found : nullptr));
  }
  const Ending ending = world.Get<Match>().status[0].ending;
  return {{"winner", WinnerOf(world)},
          {"reason", world.ended() ? NameOf(ending) : "stopped"},
          {"ticks", world.tick().count},
          {"hash", FormatHash(world.hash())},
          {"players", std::move(slots)}};
}

Json MapJson(const World& world) {
  const auto& terrain = world.Get<Terrain>();
  const auto& agents = world.Get<Agents>();
  const Fixed side = Max(Max(terrain.size().x, terrain.size().y) / kMapSquares, 1_fx) + Fixed{1};
  const int32_t columns = terrain.size().x.raw / side.raw + 1;
  const int32_t rows = terrain.size().y.raw / side.raw + 1;

  // The Boyer-Moore majority vote finds a square's majority team with a single counter.
  struct Square {
    int32_t agents = 0;
    int32_t lead = 0;
    uint8_t team = 0;
  };
  std::vector<Square> squares(static_cast<size_t>(columns) * rows);
  for (uint32_t row = 0; const Vec2 at : world.Get<Bodies>().position) {
    const uint8_t team = agents.team[row];
    if (!agents.IsAlive(row++)) continue;
    Square& square = squares[(rows - 1 - at.y.raw / side.raw) * columns + at.x.raw / side.raw];
    if (square.lead == 0) square.team = team;
    square.lead += square.team == team ? 1 : -1;
    ++square.agents;
  }
  const int32_t many = std::max((side * side).Whole() / 3, 1);
  std::string cells;
  cells.reserve(squares.size());
  for (int32_t i = 0; const Square& square : squares) {
    const Vec2 middle{side * (i % columns) + side / 2, side * (rows - 1 - i / columns) + side / 2};
    const char ground = terrain.IsBlocked(terrain.CellAt(middle)) ? '#' : '.';
    cells += square.agents == 0
                 ? ground
                 : static_cast<char>((square.agents >= many ? 'A' : 'a') + square.team);
    ++i;
  }

  std::vector<Json> teams;
  for (uint32_t team = 0; const uint32_t alive : world.Get<Match>().alive)
    teams.push_back(
        Json{{"name", world.pack().Read(world.pack().teams[team++].name)}, {"alive", alive}});
  return {{"columns", columns},
          {"rows", rows},
          {"square_m", Rounded(side.raw / 65536.0, 2)},
          {"teams", std::move(teams)},
          {"cells", std::move(cells)}};
}

}  // namespace phalanx
