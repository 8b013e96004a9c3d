#pragma once

#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/content/pack.h"

namespace phalanx {

// A breadth-first reachability search over the references between a pack's tables. It ignores a
// reference that is out of range, so the pack need not be valid.
class RowSearch {
 public:
  using Row = std::pair<std::string_view, uint32_t>;  // A table's name, and a row of it.

  explicit RowSearch(const Pack& pack) : tables_(TablesOf(pack)) {}

  // These add rows to start from.
  void Reach(std::string_view table, int64_t row);
  void ReachAll(std::string_view table);

  void FollowReferences(const std::set<std::string_view>& skipped_fields = {});

  bool HasReached(std::string_view table, uint32_t row) const {
    return seen_.contains({table, row});
  }
  // The nearest come first.
  const std::vector<Row>& reached() const { return reached_; }

 private:
  void Follow(const Field& field, int64_t value);

  const ColumnList tables_;
  std::set<Row> seen_;
  std::vector<Row> reached_;
  size_t followed_ = 0;
};

}  // namespace phalanx
