#include "stream/hidden_agents.h"

#include <algorithm>

#include "sim/script/scripts.h"
#include "sim/script/timelines.h"
#include "stream/messages.h"

namespace phalanx {

std::vector<bool> SquadsHiddenBy(const State& state, const Timeline& timeline) {
  const auto groups = state.pack().timelines.hidden_groups[timeline.hide_groups];
  std::vector<bool> hidden;
  if (groups.empty()) return hidden;
  for (const Ref<Group> group : state.Get<Scripts>().group_of)
    hidden.push_back(std::ranges::count(groups, group, &HiddenGroup::group) > 0);
  return hidden;
}

HiddenSquads HiddenSquadsOf(const State& state) {
  HiddenSquads hidden;
  for (const PlayingTimeline& playing : state.Get<Timelines>().playing) {
    const Timeline& timeline = state.pack().timelines.all[playing.timeline];
    if (timeline.hide_groups.count > 0) hidden[playing.timeline] = SquadsHiddenBy(state, timeline);
  }
  return hidden;
}

HiddenMessages WriteHiddenAgents(const HiddenSquads& hidden, const WorldCapture& world,
                                 const RegionMap& view) {
  HiddenMessages messages;
  for (const auto& [timeline, squads] : hidden) {
    std::vector<uint8_t> bits;
    for (const AgentSample& agent : view.samples()) {
      const size_t squad = world.squad[agent.id.index()].index;
      if (squad >= squads.size() || !squads[squad]) continue;
      const uint32_t alias = view.AliasOf(agent.id);
      bits.resize(std::max<size_t>(bits.size(), alias / 8 + 1));
      bits[alias / 8] |= static_cast<uint8_t>(1U << alias % 8);
    }
    messages[timeline] = WriteMessage(wire::CreateHiddenAgentsDirect, timeline.index, &bits);
  }
  return messages;
}

void HiddenAliases::Read(const wire::HiddenAgents& message) {
  const std::span<const uint8_t> bits = BytesOf(message.bits());
  bits_[{message.timeline()}].assign(bits.begin(), bits.end());
}

bool HiddenAliases::Hides(Ref<Timeline> timeline, uint32_t alias) const {
  const auto found = bits_.find(timeline);
  return found != bits_.end() && alias / 8 < found->second.size() &&
         (found->second[alias / 8] >> alias % 8 & 1) != 0;
}

}  // namespace phalanx
