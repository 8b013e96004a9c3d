#include "tests/sdk/local_game.h"

#include <algorithm>

#include "bake/packs/build.h"
#include "builds/pack_folder.h"
#include "launch/bake_options.h"

namespace phalanx {
namespace {

constexpr const char* kDuel = R"(
rules = 2
fog = true
time_limit = 40
slot = [{ name = "red-1", team = "red", hero = "hero", at = [10, 10] }, { name = "red-2", team = "red" },
        { name = "blue-1", team = "blue" }, { name = "blue-2", team = "blue" }]
army = [{ team = "red", slot = "red-1", unit = "archer", count = 10, at = [20, 40], order = "hold" },
        { team = "blue", slot = "blue-1", unit = "spearman", count = 1, at = [50, 40], order = "hold" },
        { team = "blue", slot = "blue-2", unit = "spearman", count = 20, at = [280, 40], order = "hold" }]
map = { size = [300, 60] }
)";

}  // namespace

LocalGame::LocalGame() {
  const Registry registry = make_client_registry();
  const std::vector scenarios = {folder.Write("mod/scenarios/duel.toml", kDuel)};
  folder.Write("mod/packs.toml", "[[root]]\nfiles = 'ui/*'\naction = 'copy'\n");
  folder.Write("mod/ui/menu.txt", "Begin");
  const BakeOptions bake =
      BakeOptionsFor({.name = scenarios[0], .mods = {folder.Path("mod")}}, registry).value();
  EXPECT_TRUE(
      WritePackFolder(BakePacks(scenarios, bake, registry).value(), build, IfExists::kRefuse).ok());
  options.flags = PHALANX_NO_COMMANDERS;
}

LocalGame::~LocalGame() {
  if (host != nullptr) {
    EXPECT_EQ(phalanx_host_destroy(host), PHALANX_OK);
  }
  for (phalanx_client* client : clients_) EXPECT_EQ(phalanx_destroy(client), PHALANX_OK);
}

void LocalGame::Host() {
  if (host != nullptr) {
    EXPECT_EQ(phalanx_host_destroy(std::exchange(host, nullptr)), PHALANX_OK);
  }
  ASSERT_EQ(phalanx_host_create(&options, &host), PHALANX_OK) << phalanx_last_error();
}

phalanx_client* LocalGame::Join(const char* slot, uint32_t flags, const char* name) {
  if (host == nullptr) Host();
  const phalanx_join join{sizeof join, flags, name, slot};
  phalanx_client* client = nullptr;
  EXPECT_EQ(phalanx_host_join(host, &join, &client_options, &client), PHALANX_OK)
      << phalanx_last_error();
  return Adopt(client);
}

void LocalGame::Run(int ticks) {
  for (int i = 0; i < ticks; ++i) {
    ASSERT_EQ(phalanx_host_step(host, 1), PHALANX_OK) << phalanx_last_error();
    seconds += 1. / 30;
    for (phalanx_client* client : clients_) {
      ASSERT_EQ(phalanx_poll(client), PHALANX_OK) << phalanx_last_error();
      for (const phalanx_event& one : ListOf<phalanx_event>(phalanx_get_events, client)) {
        events_[client].push_back({one.kind,
                                   one.name,
                                   one.text,
                                   {one.values, one.values + one.value_count},
                                   {one.position[0], one.position[1]}});
      }
    }
  }
}

bool LocalGame::RunUntil(const std::function<bool()>& done) {
  for (int tick = 0; tick < 1800 && !testing::Test::HasFatalFailure(); ++tick) {
    Run(1);
    if (done()) return true;
  }
  return false;
}

bool LocalGame::RunUntilPlaying() {
  return RunUntil([&] {
    return std::ranges::all_of(clients_, [](phalanx_client* client) {
      const phalanx_standing now = StandingOf(client);
      return now.state >= PHALANX_PLAYING && now.art_missing == 0;
    });
  });
}

std::vector<KeptEvent> LocalGame::Heard(phalanx_client* client, uint32_t kind) {
  std::vector<KeptEvent> heard = events_[client];
  std::erase_if(heard, [kind](const KeptEvent& event) { return event.kind != kind; });
  return heard;
}

}  // namespace phalanx
