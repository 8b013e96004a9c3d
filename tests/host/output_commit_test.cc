// While a standby is in sync, nothing that tells of a tick leaves before the standby has that tick.

#include <gmock/gmock.h>

#include "sim/core/standard_commands.h"
#include "stream/messages.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

// There is gold for one tithe.
constexpr const char* kTreasury = R"(
resource = [{ name = "gold", start = 500 }]
actions.tithe = { price = { gold = 300 } }
slot = [{ name = "red-1", team = "red" }]
army = [{ team = "red", unit = "spearman", count = 1, at = [10, 10] }]
map = { size = [40, 40] }
)";

int RefusalsIn(const std::vector<TickNews>& items) {
  return static_cast<int>(std::ranges::count_if(items, [](const TickNews& item) {
    const auto* reply = std::get_if<news::Reply>(&item);
    return reply != nullptr && ReadServerMessage(*reply->message)->body_as_Refused() != nullptr;
  }));
}

TEST(OutputCommit, ARefusalThatATickMadeWaitsForThatTick) {
  MatchRig rig(kTreasury, {}, 1, {.recording = {.journal = true}});
  const HostOptions options{.background = std::launch::deferred, .journal = rig.journal.get()};
  TickLink link;
  Authority authority(rig.world, options, link, rig.now());
  const Ticket ticket{.mode = ClientMode::kLockstep, .slot = 0, .team = 0};
  link.Ask(request::Handover{});
  link.Ask(request::Join{{}, ticket, 2});
  ASSERT_TRUE(authority.Advance(rig.now()));

  link.Hold();
  link.Ask(request::Orders{{}, ticket, 1, 0, {ActCommand(0, 0), ActCommand(0, 0)}});
  ASSERT_TRUE(authority.Advance(authority.NextPeriod()));
  EXPECT_EQ(RefusalsIn(link.TakeNews()), 0);
  link.Release(authority.journal().sequence());
  EXPECT_EQ(RefusalsIn(link.TakeNews()), 1);
}

}  // namespace
}  // namespace phalanx
