#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phalanx {

// h = h * 33 + c over the UTF-16 code units of UTF-8 text, from 0, so that an engine whose strings
// are UTF-16 gets the same number without converting them.
uint32_t HashName(std::string_view name);

// Finds a table's rows by name: by hash, and then by comparison.
class NameIndex {
 public:
  NameIndex() = default;
  explicit NameIndex(std::vector<std::string> names);

  // Indexes any table whose rows have names, as in NameIndex::Of(pack, pack.units).
  template <class Texts, class Table>
  static NameIndex Of(const Texts& texts, const Table& table) {
    std::vector<std::string> names;
    names.reserve(table.size());
    for (const auto& row : table) names.emplace_back(texts.Read(row.name));
    return NameIndex(std::move(names));
  }

  std::optional<uint32_t> Find(std::string_view name) const;

 private:
  std::vector<std::string> names_;
  std::vector<uint64_t> sorted_;  // The hash in the high 32 bits and the row in the low.
};

}  // namespace phalanx
