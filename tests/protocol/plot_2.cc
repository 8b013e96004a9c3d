// The recorded match of protocol 2, which has a lobby, a relay and a standby. It never changes.

#include "phalanx/extension.h"
#include "sim/core/standard_commands.h"
#include "tests/protocol/game.h"
#include "tests/protocol/plot.h"

namespace phalanx::protocol {
namespace plot_2 {
namespace {

enum Part : uint8_t {
  kStreamedFetcher,
  kLockstepFetcher,
  kRelay,
  kStandby,
  kRed,
  kBlue,
  kAlly,
  kWatcher
};

// The relay and the standby have fetched their packs well before this.
constexpr uint16_t kPlayersJoin = 1500;
constexpr uint32_t kAgents = 81;  // As many as the scenario has, so it is not scaled.

// The actions are in the order of their names.
constexpr uint32_t kBuildTower = 0;
constexpr uint32_t kLevy = 1;

// Turns every half second, presses each button in turn, and now and then faces its aim.
void SteerHero(Client& client, uint16_t step, Fixed east) {
  if (step % 100 != 0) return;
  const int turn = step / 100;
  client.Steer({.direction = {east * (turn % 3) / 2, turn % 3 == 2 ? 0_fx : -0.25_fx},
                .buttons = static_cast<uint8_t>(turn % 2 == 0 ? 1 << (turn / 2 % 8) : 0),
                .aim = {east * (turn % 4), 2_fx},
                .face_aim = turn % 5 == 3});
}

void DirectRed(Client& client, uint16_t step) {
  SteerHero(client, step, 1_fx);
  if (step == 1560) client.Say({.text = "gl\u00fcck auf"});
  if (step == 1570) client.SetReady(true);
  if (step == 1700) client.Order(FormCommand(0, {1}, {50_fx, 46_fx}, {50_fx, 38_fx}));
  if (step == 1720) client.Order(SplitCommand(0, {0}, 10));
  if (step == 1740) client.Order(StanceCommand(0, {2}, SquadStance::kDefensive));
  if (step == 1760) client.Order(PatrolCommand(0, {3}, {40_fx, 20_fx}));
  if (step == 1780) client.Order(HoldCommand(0, {99}));
  if (step == 1800) client.Order(TauntCommand(0, -2.5_fx));
  if (step == 1820) client.Order(ActCommand(0, kBuildTower, Vec2{44_fx, 10_fx}));
  // There is gold for one, so the tick itself refuses the other.
  for (int i = 0; i < 2 && step == 1850; ++i) client.Order(ActCommand(0, kLevy));
  if (step == 1900) client.Order(GateCommand(0, 0, true));
  if (step == 2000) client.Say({.to_team = true, .ping = Vec2{80.5_fx, 32_fx}});
  // From here the fight is far from the camera's centre, and so comes at coarse precision.
  if (step == 2500) client.Look({{10_fx, 30_fx}, 120_fx});
  // And from here it is out of view, so its regions are removed.
  if (step == 3100) client.Look({{10_fx, 30_fx}, 20_fx});
}

void DirectBlue(Client& client, uint16_t step) {
  SteerHero(client, step, -1_fx);
  if (step == 1590) client.SetReady(true);
  if (step == 1750) client.Say({.text = "hold the left", .to_team = true});
  if (step == 1790) client.Order(FormationCommand(1, {5}, Formation::kWedge));
  if (step == 1950)
    const_cast<World*>(client.world())->mutable_state().Get<Vitals>().health[59] -= 4_fx;
  if (step == 3300) client.Order(SurrenderCommand(1));
}

std::unique_ptr<MatchRig> OpenMatch() {
  return std::make_unique<MatchRig>(
      PlotOfProtocol2().folder() + "/match/match.toml",
      HostOptions{.min_players = 1,
                  .waits_for_ready = true,
                  .stream_bytes_per_second = 6000,  // So that some keyframes wait their turn.
                  .art = {0x0123'4567'89AB'CDEF},
                  .protocols = {1, 2},
                  .match_name = "cup final"},
      5,
      RigOptions{.recording = {.journal = true, .tick_patience = std::chrono::seconds(10)},
                 .registry = &GameRegistry(),
                 .agents = kAgents,
                 .rules = "2"});
}

void DirectHost(MatchRig& rig, uint16_t step) {
  if (step == 2100) rig.host->Kick("ally", std::nullopt, "replaced", rig.now());
  if (step == 2300 || step == 2360) rig.host->SetPaused(step == 2300);
}

// Red's losses are repaired. The watcher's lasts too long for that, and begins a new epoch.
bool IsCutOff(uint8_t part, uint16_t step) {
  if (part == kRed) return step > 2000 && step < 3200 && step % 400 < 30;
  return part == kWatcher && step > 1900 && step < 2560;
}

ClientOptions OptionsOf(uint8_t /*part*/) { return {.events = {"game_taunt", "death", "notify"}}; }

void DirectClient(Client& client, uint8_t part, uint16_t step) {
  if (step == kPlayersJoin) {
    if (part == kRed) client.Look({{70_fx, 30_fx}, 150_fx});
    if (part == kAlly) client.Look({{12_fx, 30_fx}, 15_fx});
    if (part == kWatcher) client.Look({{75_fx, 30_fx}, 25_fx});
    if (part == kAlly) client.SetReady(true);
  }
  if (client.state() != ClientState::kPlaying) return;
  if (part == kRed) DirectRed(client, step);
  if (part == kBlue) DirectBlue(client, step);
}

}  // namespace
}  // namespace plot_2

const Plot& PlotOfProtocol2() {
  constexpr ClientMode kLockstep = ClientMode::kLockstep;
  static const Plot plot = {
      .protocol = 2,
      .last_step = 3500,
      .promotion_step = 3400,
      .roles = {{{.name = "streamed fetcher", .spectate = true}, 1, true},
                {{.name = "lockstep fetcher", .mode = kLockstep, .spectate = true}, 300, true},
                {{.name = "relay", .relay = true}, 600},
                {{.name = "standby", .standby = true}, 900},
                {{.name = "red", .slot = "red-1", .reserved = true}, plot_2::kPlayersJoin},
                {{.name = "blue", .mode = kLockstep, .slot = "blue-1"}, plot_2::kPlayersJoin},
                {{.name = "ally", .slot = "red-2"}, plot_2::kPlayersJoin},
                {{.name = "watcher", .spectate = true}, plot_2::kPlayersJoin}},
      .open_match = plot_2::OpenMatch,
      .direct_host = plot_2::DirectHost,
      .is_cut_off = plot_2::IsCutOff,
      .options_of = plot_2::OptionsOf,
      .direct_client = plot_2::DirectClient};
  return plot;
}

}  // namespace phalanx::protocol
