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
#include "stream/region_map.h"
#include "stream/world_capture.h"

// Replicates the columns that tracks do not cover: a game's own, and those about no agent, such as
// the gates. A value is sent whole and reliably to its audience whenever it changes.

namespace phalanx {

namespace wire {
struct Columns;
}

// The indices of those columns in the state's column list.
std::vector<uint32_t> LoggedColumns(const State& state);

// What a ColumnStore would hold of such a column, read from a whole world. Ids are not aliased.
std::vector<uint8_t> KnownRows(const State& state, const ColumnView& column, Observer observer,
                               AgentId agent);

// A compacted change log: the newest value of each such column for each agent in a team's sight,
// ordered by time of change. A client needs only a cursor into it, and one that falls behind skips
// stale values.
class ColumnLog {
 public:
  // It keeps the descriptions of the state's LoggedColumns, and never reads the state again.
  explicit ColumnLog(const State& state);

  // Call it after each update of the view. The capture must have those columns.
  void Update(const WorldCapture& world, const RegionMap& view);

  // Returns a message of at most about `budget` bytes with the changes after `cursor`, and advances
  // the cursor. Empty if nothing has changed.
  std::vector<uint8_t> Write(Observer reader, size_t budget, uint64_t& cursor) const;

 private:
  using Key = std::pair<uint32_t, uint32_t>;  // A place in columns_, and an alias or 0.
  struct Entry {
    std::vector<uint8_t> bytes;  // None once the agent is out of sight.
    uint64_t cursor = 0;
    UpdateNumber seen = 0;
    Ownership ownership;
  };

  void Set(Key key, Entry& entry, std::vector<uint8_t> bytes);

  std::vector<ColumnView> columns_;
  std::map<Key, Entry> entries_;
  std::map<uint64_t, Key> order_;
  uint64_t last_cursor_ = 0;
};

// A streamed client's copy of the replicated columns.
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
