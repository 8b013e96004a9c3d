#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/core/state.h"
#include "stream/audience.h"
#include "stream/team_view.h"

// The columns that tracks do not stand for: a game's own, and those about no agent, such as the
// gates. They go whole and reliably to their audience, whenever they change.

namespace phalanx {

namespace wire {
struct Columns;
}

// Their places in the state's list.
std::vector<uint32_t> LoggedColumns(const State& state);

// What a ColumnStore would hold of one of those, taken from a whole world. Ids stay as they are.
std::vector<uint8_t> KnownRows(const State& state, const ColumnView& column, Onlooker onlooker,
                               AgentId agent);

// The newest value of each such column for each agent in a team's sight, in the order of their
// changes. A client needs only a place in that order, and one that falls behind skips what is
// stale.
class ColumnLog {
 public:
  // Call it after each update of the view.
  void Update(const State& state, std::span<const uint32_t> columns, const TeamView& view);

  // A message of about `budget` bytes at most, of what has changed since `place`, which it moves
  // on. No bytes if that is nothing.
  std::vector<uint8_t> Write(const State& state, Onlooker reader, size_t budget,
                             uint64_t& place) const;

 private:
  using Key = std::pair<uint32_t, uint32_t>;  // A column, and an alias or 0.
  struct Entry {
    std::vector<uint8_t> bytes;  // None once the agent is out of sight.
    uint64_t place = 0;
    UpdateNumber seen = 0;
    Allegiance allegiance;
  };

  void Set(Key key, Entry& entry, std::vector<uint8_t> bytes);

  std::map<Key, Entry> entries_;
  std::map<uint64_t, Key> order_;
  uint64_t last_place_ = 0;
};

// The client's side.
class ColumnStore {
 public:
  // False if the message is malformed.
  [[nodiscard]] bool Read(const wire::Columns& message);

  // An agent's row, or all its rows of a pool, with aliases in place of ids and of the pool's
  // agent. With no alias, a whole column that is about no agent. Empty if this client may not know
  // it.
  std::span<const uint8_t> Find(std::string_view column, uint32_t alias = 0) const;

 private:
  std::map<std::string, std::map<uint32_t, std::vector<uint8_t>>, std::less<>> columns_;
};

}  // namespace phalanx
