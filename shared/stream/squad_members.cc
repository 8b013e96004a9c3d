#include "stream/squad_members.h"

#include <algorithm>
#include <utility>

#include "stream/bits.h"
#include "stream/region_map.h"
#include "stream/world_capture.h"

// A message is runs of aliases, each run of one squad. A squad is written as its number plus 1, and
// 0 is for the agents that are no longer the player's.

namespace phalanx {
namespace {

constexpr size_t kMostNewMembers = 8192;

std::vector<uint8_t> EncodeMembers(std::vector<std::pair<uint32_t, uint32_t>> changes) {
  if (changes.empty()) return {};
  std::ranges::sort(changes);
  BitWriter out;
  for (auto run = changes.begin(); out.PutFlag(run != changes.end());) {
    const auto end = std::ranges::upper_bound(changes, std::pair(run->first, UINT32_MAX));
    out.PutGolomb(run->first, 2);
    out.PutGolomb(static_cast<uint32_t>(end - run), 4);
    for (uint32_t last = 0; run != end; last = run++->second) out.PutGolomb(run->second - last - 1);
  }
  return out.bytes();
}

}  // namespace

std::vector<uint8_t> SquadMemberLog::Write(const WorldCapture& world, const RegionMap& map,
                                           uint16_t slot) {
  std::vector<std::pair<AgentRange, uint16_t>> own;
  for (const ListedSquad& squad : world.squads) {
    if (squad.slot == slot) own.emplace_back(squad.members, static_cast<uint16_t>(own.size()));
  }
  std::ranges::sort(own, {}, [](const auto& squad) { return squad.first.first; });

  std::vector<Member>& told = told_[slot];
  std::vector<Member> members;
  members.reserve(told.size());
  std::vector<std::pair<uint32_t, uint32_t>> changes;  // A squad as it is written, and an alias.
  size_t additions = 0;
  auto old = told.begin();
  for (const auto& [rows, number] : own) {
    for (const uint32_t row : rows) {
      for (; old != told.end() && old->row < row; ++old) changes.emplace_back(0, old->alias);
      const Member* before = old != told.end() && old->row == row ? &*old++ : nullptr;
      const uint32_t alias = map.AliasOf(world.id[row]);
      if (before != nullptr && before->alias != alias) changes.emplace_back(0, before->alias);
      if (alias == 0) continue;
      const bool is_known = before != nullptr && before->alias == alias;
      if (!is_known && ++additions > kMostNewMembers) continue;
      if (!is_known || before->squad != number) changes.emplace_back(number + 1, alias);
      members.push_back({row, alias, number});
    }
  }
  for (; old != told.end(); ++old) changes.emplace_back(0, old->alias);
  told = std::move(members);
  return EncodeMembers(std::move(changes));
}

bool SquadMembers::Read(std::span<const uint8_t> bytes) {
  BitReader in(bytes);
  while (in.GetFlag()) {
    const uint32_t squad = in.GetGolomb(2);
    if (squad > UINT16_MAX) return false;
    uint32_t alias = 0;
    for (uint32_t count = in.GetGolomb(4); count > 0 && in.ok(); --count) {
      alias += in.GetGolomb() + 1;
      if (squad == 0) {
        squads_.erase(alias);
      } else {
        squads_[alias] = static_cast<uint16_t>(squad - 1);
      }
    }
  }
  return in.ok();
}

std::optional<uint16_t> SquadMembers::Find(uint32_t alias) const {
  const auto found = squads_.find(alias);
  return found != squads_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace phalanx
