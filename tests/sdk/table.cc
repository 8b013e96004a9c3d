#include "tests/sdk/table.h"

#include <algorithm>

#include "examples/valour/valour.h"
#include "launch/scenario.h"
#include "phalanx/programs.h"

namespace phalanx {
namespace {

// Red's archers are in range of one doomed spearman. Blue's others are far off in the fog.
constexpr const char* kScenario = R"(
fog = true
script = "table.script"
slot = [{ name = "red-1", team = "red", hero = "hero", at = [10, 10] },
        { name = "blue-1", team = "blue" }]
army = [{ team = "red", unit = "archer", count = 10, at = [20, 40], order = "hold" },
        { team = "blue", unit = "spearman", count = 1, at = [50, 40], order = "hold" },
        { team = "blue", unit = "spearman", count = 5, at = [280, 40], order = "hold" }]
gate = [{ name = "postern", team = "red", from = [100, 10], to = [102, 20] }]
map = { size = [300, 60] }
)";

// For a registry that has valour's table.
constexpr const char* kTempers = R"(
tempers.steady = { at_spawn = 10, for_a_kill = 15, healing = 2 }
units.archer.temper = "steady"
units.hero.temper = "steady"
)";

constexpr const char* kScript = R"(
on start
  objective "Hold the postern"
end
)";

}  // namespace

std::function<Registry()> make_client_registry = valour::MakeRegistry;

Registry ClientRegistry() { return make_client_registry(); }

Table::Table(ClientMode mode, const std::function<void(phalanx_options&)>& adjust,
             const std::string& scenario, const std::map<std::string, std::string>& files)
    : registry_(make_client_registry()) {
  folder_.Write("table.script", kScript);
  folder_.Write("table.map", "type octile\nheight 2\nwidth 10\nmap\n......F...\n.....S....\n");
  for (const auto& [name, text] : files) folder_.Write(name, text);
  const bool has_tempers = std::ranges::count(registry_.tables(), "tempers", &GameTable::name) > 0;
  const std::string usual = std::string(kScenario) + (has_tempers ? kTempers : "");
  ArtPacks art;
  world_.emplace(LoadScenario({folder_.Write("table.toml", scenario.empty() ? usual : scenario)},
                              registry_, &art)
                     .value(),
                 registry_, 1);
  std::error_code error;
  const auto receive = [this](const Address& from, std::span<const uint8_t> bytes) {
    host_->Receive(from, bytes, SteadyUnixTime());
  };
  socket_ = UdpSocket::Open(loop_, Address::Loopback(Address::Family::kV4, 0), receive, error);
  host_.emplace(
      *world_,
      HostOptions{.token_key = RandomKey(),
                  .public_addresses = {socket_->local_address()},
                  .min_players = 1,
                  .art = art.hashes,
                  .art_store = art.store},
      [this](const Address& to, std::span<const uint8_t> bytes) { socket_->Send(to, bytes); },
      SteadyUnixTime());

  on_token = [this, mode](uint8_t* token) {
    const JoinRequest request{.mode = mode, .slot = "red-1", .privileged = true};
    std::ranges::copy(host_->allocator().Join(request, SteadyUnixTime()).value().token, token);
    return 1;
  };
  auto options = Sized<phalanx_options>();
  options.user = this;
  options.token = [](void* user, uint8_t* out) { return static_cast<Table*>(user)->on_token(out); };
  if (adjust) adjust(options);
  EXPECT_EQ(phalanx_create(&options, &client), PHALANX_OK) << phalanx_last_error();
}

Table::~Table() { EXPECT_EQ(phalanx_destroy(client), PHALANX_OK); }

bool Table::RunUntil(const std::function<bool()>& done) {
  for (const NetTime end = SteadyUnixTime() + std::chrono::minutes(1); SteadyUnixTime() < end;) {
    loop_.Poll(std::chrono::milliseconds(2));
    host_->Advance(SteadyUnixTime());
    host_->Flush(SteadyUnixTime());
    EXPECT_EQ(phalanx_poll(client), PHALANX_OK) << phalanx_last_error();
    for (const phalanx_event& event : Get<phalanx_event>(phalanx_get_events))
      heard.push_back(std::string(event.name).append(":").append(event.text));
    if (done()) return true;
  }
  return false;
}

bool Table::RunUntil(uint32_t state) {
  return RunUntil([&] { return Standing().state == state; });
}

phalanx_standing Table::Standing() const {
  auto standing = Sized<phalanx_standing>();
  EXPECT_EQ(phalanx_get_standing(client, &standing), PHALANX_OK);
  return standing;
}

phalanx_frame Table::Draw(const phalanx_lens* lens) const {
  auto frame = Sized<phalanx_frame>();
  EXPECT_EQ(phalanx_draw(client, lens, &frame), PHALANX_OK) << phalanx_last_error();
  return frame;
}

std::vector<phalanx_instance> Table::Instances() const {
  Draw();
  std::vector<phalanx_instance> all;
  for (const phalanx_batch& batch : Get<phalanx_batch>(phalanx_get_batches))
    all.insert(all.end(), batch.instances, batch.instances + batch.count);
  return all;
}

}  // namespace phalanx
