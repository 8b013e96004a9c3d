#include "tests/host/simulation/deployment.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "launch/scenario.h"
#include "sim/core/standard_commands.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

constexpr NetTime kStep = 25ms;
constexpr NetTime kTroubleLasts = 12s;
constexpr uint32_t kSlots = 3;

// Each slot's first squad keeps out of the fight, so that its team lasts and it can take orders.
constexpr const char* kScenario = R"(
tick_rate = {}
fog = {}
last_team_wins = false
{}
slot = [{{ name = "0", team = "red", hero = "hero", respawn = 2, at = [50, 40] }},
        {{ name = "1", team = "blue" }}, {{ name = "2", team = "red" }}]
army = [
  {{ team = "red", slot = "0", unit = "spearman", count = 2, at = [10, 10], order = "hold" }},
  {{ team = "blue", slot = "1", unit = "spearman", count = 2, at = [110, 10], order = "hold" }},
  {{ team = "red", slot = "2", unit = "cavalry", count = 1, at = [10, 20], order = "hold" }},
  {{ team = "red", slot = "2", unit = "swordsman", count = 4, at = [52, 50] }},
  {{ team = "blue", slot = "1", unit = "{}", count = 4, at = [66, 50], facing = 180 }},
]
map = {{ size = [120, 60] }}
)";

constexpr const char* kScript = R"(lua "a.lua"
lua twice(count: number) -> number
var total = 1
on timer 1
  total = twice(total) % 97
end
)";

// The bits of `variant` choose the rules, the tick rate, fog, an army and a script.
std::shared_ptr<const Pack> ContentOf(uint32_t variant) {
  static std::map<uint32_t, std::shared_ptr<const Pack>> baked;
  std::shared_ptr<const Pack>& pack = baked[variant];
  if (pack) return pack;
  const auto has = [variant](int bit) { return (variant >> bit & 1) != 0; };
  const ScratchFolder folder;
  folder.Write("a.script", kScript);
  folder.Write("a.lua", "function twice(count) return 2 * count end");
  const std::string text =
      fmt::format(fmt::runtime(kScenario), has(1) ? 10 : 20, has(2),
                  has(3) ? "script = 'a.script'" : "", has(4) ? "archer" : "swordsman");
  pack = Must(LoadScenario({folder.Write("a.toml", text), {}, {}, has(0) ? "1" : "latest"},
                           TestRegistry()));
  return pack;
}

}  // namespace

Deployment::Deployment(uint64_t seed, FaultCounts& counts)
    : random_(seed), counts_(counts), network_(seed) {
  const auto players = static_cast<uint32_t>(2 + random_() % (kSlots - 1));
  origin_ = &AddServer();
  const std::shared_ptr<const Pack> pack = ContentOf(static_cast<uint32_t>(random_() % 32));
  origin_->HostMatch(pack, seed, {.min_players = players, .longest_lobby = 3s});
  AddPlayers(players, /*has_roster=*/OneIn(2));
  if (!OneIn(3)) standby_ = &AddServer();
  if (OneIn(3)) {
    relay_ = &AddServer();
    relay_delay_ = OneIn(2) ? 0ms : 500ms;
    AddMember({.mode = ClientMode::kLockstep, .spectate = true, .privileged = true},
              kProtocolVersion);
  }
}

LinkConditions Deployment::AnyLink() {
  const NetTime delay = UpTo(60ms);
  if (OneIn(2)) return {.delay = delay};
  ++counts_["lossy link"];
  const auto share = [this](double most) {
    return most * static_cast<double>(random_() % 100) / 100;
  };
  return {.delay = delay,
          .jitter = delay / 2,
          .loss = share(0.2),
          .duplication = share(0.1),
          .reordering = share(0.1)};
}

SimulatedServer& Deployment::AddServer() {
  return servers_.emplace_back(network_, AnyLink(), keys_,
                               folder_.Path(fmt::format("{}.phr", servers_.size())));
}

// The players are given their slots, and that reaches the disk, before anything goes wrong.
void Deployment::AddPlayers(uint32_t count, bool has_roster) {
  for (uint32_t slot = 0; slot < count; ++slot) {
    const ClientMode mode = slot == 1 || OneIn(2) ? ClientMode::kLockstep : ClientMode::kStreamed;
    const std::string name = std::to_string(slot);
    const JoinGrant grant = Must(origin_->Join(
        {.name = name, .mode = mode, .slot = name, .privileged = true, .reserved = has_roster}));
    AddMember({.slot = name, .rejoin = grant.rejoin, .privileged = true},
              OneIn(4) ? 1 : kProtocolVersion);
  }
  origin_->host()->Flush(now());
  origin_->drive.Sync();
}

Deployment::Member& Deployment::AddMember(JoinRequest request, uint32_t protocol) {
  Member& member =
      members_.emplace_back(network_.AddNode(AnyLink()), std::move(request), protocol >= 2);
  member.node.receive = [this, &member](const Address& from, auto bytes) {
    member.client->Receive(from, bytes, now());
  };
  member.client.emplace(
      TestRegistry(),
      ClientOptions{
          .token = [this, &member] { return TokenFor(member); },
          .send = [this, &member](const Address& to,
                                  auto bytes) { network_.Send(member.node, to, bytes); },
          .patience = 60s,
          .on_tick =
              [this](const World& world) { seen_.emplace(world.tick().count, world.tick_hash()); },
          .protocols = {.latest = protocol}},
      now());
  return member;
}

// A player asks every server that there has been, the oldest first, as bots with several URLs do.
std::optional<std::vector<uint8_t>> Deployment::TokenFor(Member& member) {
  if (!network_.IsReachable(member.node)) return std::nullopt;
  for (SimulatedServer& server : servers_) {
    if (member.request.spectate != (&server == relay_)) continue;
    const absl::StatusOr<JoinGrant> grant = server.Join(member.request);
    if (!grant.ok()) continue;
    if (member.request.spectate) return grant->token;
    EXPECT_EQ(&server, origin_) << "a player was given a token by a server that is not the origin";
    EXPECT_FALSE(member.is_kicked) << "a kicked player was given a token";
    EXPECT_EQ(grant->ticket.slot, std::stoi(member.request.slot));
    member.request.rejoin = grant->rejoin;
    member.epoch = grant->ticket.epoch;
    return grant->token;
  }
  return std::nullopt;
}

SimulatedServer::TokenSource Deployment::FollowerTokens(const SimulatedServer& follower,
                                                        bool is_standby) {
  return [this, &follower, is_standby]() -> std::optional<std::vector<uint8_t>> {
    if (origin_ == nullptr || !follower.can_answer()) return std::nullopt;
    const absl::StatusOr<JoinGrant> grant =
        origin_->Join({.privileged = true, .relay = true, .standby = is_standby});
    return grant.ok() ? std::optional(grant->token) : std::nullopt;
  };
}

void Deployment::Step() {
  network_.Advance(kStep);
  for (SimulatedServer& server : servers_) server.Step();
  for (Member& member : members_) {
    if (!network_.IsStalled(member.node)) member.client->Update(now());
  }
  AnswerAdmin();
  Operate();
}

void Deployment::Act(Member& member) {
  const std::optional<uint16_t> slot = member.client->role().slot;
  if (!slot || network_.IsStalled(member.node)) return;
  if (*slot == 0 && OneIn(8))
    member.client->Steer({Direction(Angle::FromRaw(static_cast<uint16_t>(random_())))});
  // Now and then come more orders than one tick takes.
  for (int count = OneIn(400) ? 40 : OneIn(10) ? 1 : 0; count > 0; --count) {
    const Vec2 goal = {(*slot == 1 ? 110_fx : 10_fx) + Fixed::FromRaw(std::ssize(member.orders)),
                       12_fx};
    const uint32_t squad = member.client->role().lockstep ? *slot : 0;
    if (member.client->Order(MoveCommand(*slot, {squad}, goal)))
      member.orders.push_back(goal.x.raw);
  }
}

void Deployment::Play() {
  for (const NetTime end = now() + kTroubleLasts; now() < end; Step()) {
    for (Member& member : members_) Act(member);
    CauseTrouble();
  }
  Settle();
}

bool Deployment::RunUntil(const std::function<bool()>& done) {
  for (const NetTime end = now() + 30s; now() < end && !done();) Step();
  return done();
}

// The trouble ends, everyone comes back, and the match is stopped.
void Deployment::Settle() {
  network_.Heal();
  for (SimulatedServer& server : servers_) server.drive.Spare();
  ASSERT_TRUE(RunUntil([this] { return origin_ != nullptr && !call_; }));
  origin_->host()->SetPaused(false);
  const auto all_who_may = [this](const auto& test) {
    return std::ranges::all_of(members_, [&](const Member& member) {
      return member.may_be_kicked || test(*member.client);
    });
  };
  // A client that plays on a dead connection falls behind, so it must keep up for a while.
  NetTime since = now();
  ASSERT_TRUE(RunUntil([&] {
    const bool keep_up = all_who_may([this](const Client& client) {
      return client.state() == ClientState::kPlaying &&
             std::abs(origin_->world().tick() - client.tick()) <=
                 origin_->world().pack().rate().per_second;
    });
    if (!keep_up || origin_->host()->phase() != Phase::kRunning) since = now();
    return now() - since > 2500ms;
  })) << "a client did not come back";
  origin_->host()->Stop(now());
  ASSERT_TRUE(RunUntil([&] {
    return all_who_may(
        [](const Client& client) { return client.state() == ClientState::kFinished; });
  })) << "a client did not see the end";
}

}  // namespace phalanx
