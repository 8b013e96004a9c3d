// The C interface's structures, resources and actions.

#include <algorithm>
#include <iterator>
#include <vector>

#include "c_api/handle.h"
#include "sim/economy/economy.h"

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

static_assert(std::size(phalanx_action{}.price) >= kMaxResources);

phalanx_status phalanx_get_structures(phalanx_client* client, phalanx_list* structures) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_structure> answer(structures);
    const Scene& scene = handle.scene();
    std::vector<phalanx_structure> items;
    items.reserve(scene.structures.size());
    for (const SceneStructure& one : scene.structures) {
      const auto flags =
          static_cast<uint32_t>((one.rising ? PHALANX_RISING : 0) | (one.open ? PHALANX_OPEN : 0));
      items.push_back({one.id,
                       one.type,
                       one.team,
                       flags,
                       {one.low[0], one.low[1]},
                       {one.high[0], one.high[1]},
                       ToFloat(scene.pack->structures[one.type].height),
                       one.health});
    }
    answer.Write(items);
  });
}

phalanx_status phalanx_get_resources(phalanx_client* client, phalanx_list* stocks) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<double> answer(stocks);
    handle.pack();
    const SlotEconomy economy = handle.feed->economy();
    answer.Write(std::vector<double>(economy.stocks.begin(), economy.stocks.end()));
  });
}

phalanx_status phalanx_get_actions(phalanx_client* client, phalanx_list* actions) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_action> answer(actions);
    const Pack& pack = handle.pack();
    const SlotEconomy economy = handle.feed->economy();
    std::vector<phalanx_action> items;
    for (uint32_t row = 0; row < std::min(economy.actions.size(), pack.actions.size()); ++row) {
      const ActionStatus& status = economy.actions[row];
      phalanx_action item{.refusal = handle.KeepString(
                              status.refusal == Refusal::kNone ? "" : NameOf(status.refusal)),
                          .action = row,
                          .pending = status.pending,
                          .done = status.done,
                          .cooldown = handle.SecondsUntil(status.ready),
                          .seconds_left = handle.SecondsUntil(status.next_due)};
      for (uint32_t resource = 0; resource < pack.resources.rows(); ++resource)
        item.price[resource] = static_cast<uint32_t>(std::min<int64_t>(
            PriceOf(pack, pack.actions[row], Ref<Resource>::At(resource)), UINT32_MAX));
      items.push_back(item);
    }
    answer.Write(items);
  });
}
