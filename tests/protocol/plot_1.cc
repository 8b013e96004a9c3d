// The match that release 1.0 recorded. It never changes.

#include <array>

#include "phalanx/extension.h"
#include "sim/match/player_commands.h"
#include "tests/protocol/game.h"
#include "tests/protocol/plot.h"

namespace phalanx::protocol {
namespace plot_1 {
namespace {

enum Part : uint8_t { kStreamedFetcher, kLockstepFetcher, kRed, kBlue, kLaggard };

constexpr uint16_t kPlayersJoin = 600;
constexpr uint32_t kAgents = 81;  // As many as the scenario has, so it is not scaled.

// Turns every half second, and presses each button in turn.
void SteerHero(Client& client, uint16_t step, Fixed east) {
  if (step % 100 != 0) return;
  const std::array<Vec2, 4> ways = {{{east, 0_fx}, {east / 2, 0.5_fx}, {}, {0_fx, -0.25_fx}}};
  const int turn = step / 100;
  client.Steer({.direction = ways[turn % 4],
                .buttons = static_cast<uint8_t>(turn % 2 == 0 ? 1 << (turn / 2 % 8) : 0),
                .aim = {east * (turn % 3), 2_fx}});
}

void DirectRed(Client& client, uint16_t step) {
  SteerHero(client, step, 1_fx);
  if (step == 800) client.Order(MoveCommand(0, {4}, {40_fx, 45_fx}, Angle::FromDegrees(90_fx)));
  if (step == 900) client.Order(GateCommand(0, 0, true));
  if (step == 1000) client.Order(HoldCommand(0, {99}));
  if (step == 1100) client.Order(TauntCommand(0, -2.5_fx));
  // From here the fight is far from the camera's centre, and so comes at coarse precision.
  if (step == 2200) client.Look({{10_fx, 30_fx}, 120_fx});
}

void DirectBlue(Client& client, uint16_t step) {
  SteerHero(client, step, -1_fx);
  if (step == 850) client.Order(FormationCommand(1, {6}, Formation::kWedge));
  if (step == 1200)
    const_cast<World*>(client.world())->mutable_state().Get<Vitals>().health[59] -= 4_fx;
  if (step == 2800) client.Order(SurrenderCommand(1));
}

std::unique_ptr<MatchRig> OpenMatch() {
  const std::string scenario = PlotOfProtocol1().folder() + "/match/match.toml";
  return std::make_unique<MatchRig>(
      scenario, HostOptions{.min_players = 3, .art = {0x0123'4567'89AB'CDEF}}, 5,
      RigOptions{.recording = {.journal = true, .tick_patience = std::chrono::seconds(10)},
                 .registry = &GameRegistry(),
                 .agents = kAgents,
                 .rules = "1"});
}

void DirectHost(MatchRig& rig, uint16_t step) {
  if (step == 1800) rig.host->Kick("laggard", std::nullopt, "too slow", rig.now());
}

// After a loss, deltas span several updates, and those have initial probabilities of their own.
bool IsCutOff(uint8_t part, uint16_t step) {
  return part == kRed && step > 1600 && step % 400 < 60;
}

ClientOptions OptionsOf(uint8_t part) {
  return {.most_ticks_per_update = part == kLaggard ? 0 : 4,
          .events = {"game_taunt", "death", "notify"}};
}

void DirectClient(Client& client, uint8_t part, uint16_t step) {
  if (part == kRed && step == kPlayersJoin) client.Look({{70_fx, 30_fx}, 150_fx});
  if (client.state() == ClientState::kPlaying) {
    if (part == kRed) DirectRed(client, step);
    if (part == kBlue) DirectBlue(client, step);
  }
}

}  // namespace
}  // namespace plot_1

const Plot& PlotOfProtocol1() {
  constexpr ClientMode kLockstep = ClientMode::kLockstep;
  static const Plot plot = {
      .protocol = 1,
      .last_step = 3000,
      .roles = {{{.name = "streamed fetcher", .spectate = true}, 1, true},
                {{.name = "lockstep fetcher", .mode = kLockstep, .spectate = true}, 300, true},
                {{.name = "red", .slot = "red-1"}, plot_1::kPlayersJoin},
                {{.name = "blue", .mode = kLockstep, .slot = "blue-1"}, plot_1::kPlayersJoin},
                {{.name = "laggard", .mode = kLockstep, .spectate = true}, plot_1::kPlayersJoin}},
      .open_match = plot_1::OpenMatch,
      .direct_host = plot_1::DirectHost,
      .is_cut_off = plot_1::IsCutOff,
      .options_of = plot_1::OptionsOf,
      .direct_client = plot_1::DirectClient};
  return plot;
}

}  // namespace phalanx::protocol
