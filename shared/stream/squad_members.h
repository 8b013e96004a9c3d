#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

// Tells a streamed player which of its squads each of its agents is in. The list of changes is sent
// reliably, and only to that player, so it costs other clients nothing and tells them nothing.

namespace phalanx {

class RegionMap;
struct WorldCapture;

// The server's side: what the players of one team's stream have been told.
class SquadMemberLog {
 public:
  // Forgets what a player slot was told, for a new connection.
  void Forget(uint16_t slot) { told_.erase(slot); }

  // Returns the changes since the last call for this slot, bit-packed, or no bytes. It names only
  // agents that have an alias, and leaves some for the next call if there are very many.
  std::vector<uint8_t> Write(const WorldCapture& world, const RegionMap& map, uint16_t slot);

 private:
  struct Member {
    uint32_t row = 0;
    uint32_t alias = 0;
    uint16_t squad = 0;  // As the player's commands number it.
  };

  std::unordered_map<uint16_t, std::vector<Member>> told_;  // By player slot, and then by row.
};

// A streamed client's copy.
class SquadMembers {
 public:
  // False if the bytes are malformed.
  [[nodiscard]] bool Read(std::span<const uint8_t> bytes);

  // The squad of one of the player's own agents, as its commands number it.
  std::optional<uint16_t> Find(uint32_t alias) const;

 private:
  std::unordered_map<uint32_t, uint16_t> squads_;  // By alias.
};

}  // namespace phalanx
