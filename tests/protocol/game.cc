#include "tests/protocol/game.h"

#include "phalanx/extension.h"
#include "sim/standard_registry.h"

namespace phalanx::protocol {
namespace {

constexpr uint16_t kTauntCode = 1024;

struct Trophies {
  Column<uint16_t> kills;

  void Declare(ColumnList& columns) {
    columns.Add("game_kills", kills, Rows::kAgents, Audience::kTeam);
  }
};

struct Taunt {
  AgentId agent;
  Fixed volume;

  void Describe(auto& f) const {
    f("agent", agent);
    f("volume", volume);
  }
};

void CountKills(const Agents& agents, const Events<Death>& deaths, Trophies& trophies) {
  deaths.ForEach([&](const Death& death) {
    if (agents.IsAlive(death.killer.id)) ++trophies.kills[death.killer.id.index()];
  });
}

void PostTaunt(State& state, const Command& command) {
  state.Get<Events<Taunt>>().Post({state.Get<Agents>().id[0], {command.arguments[0]}});
}

}  // namespace

const Registry& GameRegistry() {
  static const Registry registry = [] {
    Registry game = StandardRegistry();
    game.AddExtension("trophies", 1);
    game.AddPart<Trophies>();
    game.AddEvent<Taunt>("game_taunt", Audience::kSeen);
    game.AddSystem<&CountKills>("game_trophies", Step::kDamage);
    game.AddCommand({.code = kTauntCode,
                     .name = "game_taunt",
                     .arguments = {{.name = "volume",
                                    .type = Argument::Type::kFixed,
                                    .min = (-9_fx).raw,
                                    .max = (9_fx).raw}},
                     .apply = PostTaunt});
    return game;
  }();
  return registry;
}

Command TauntCommand(uint8_t slot, Fixed volume) {
  return {.code = kTauntCode, .slot = slot, .arguments = {volume.raw}};
}

}  // namespace phalanx::protocol
