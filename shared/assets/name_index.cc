#include "assets/name_index.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>
#include <utility>

namespace phalanx {

uint32_t HashName(std::string_view name) {
  // Malformed names share a hash, and are told apart by comparison.
  if (!utf8::is_valid(name.begin(), name.end())) return 0;
  std::u16string units;
  utf8::unchecked::utf8to16(name.begin(), name.end(), std::back_inserter(units));
  uint32_t hash = 0;
  for (const char16_t unit : units) hash = hash * 33 + unit;
  return hash;
}

NameIndex::NameIndex(std::vector<std::string> names) : names_(std::move(names)) {
  sorted_.reserve(names_.size());
  for (size_t row = 0; row < names_.size(); ++row)
    sorted_.push_back(uint64_t{HashName(names_[row])} << 32 | row);
  std::ranges::sort(sorted_);
}

std::optional<uint32_t> NameIndex::Find(std::string_view name) const {
  const uint64_t hash = HashName(name);
  for (auto entry = std::ranges::lower_bound(sorted_, hash << 32);
       entry != sorted_.end() && *entry >> 32 == hash; ++entry) {
    const auto row = static_cast<uint32_t>(*entry);
    if (names_[row] == name) return row;
  }
  return std::nullopt;
}

}  // namespace phalanx
