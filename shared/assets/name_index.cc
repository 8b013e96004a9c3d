#include "assets/name_index.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace phalanx {

uint32_t HashName(std::string_view name) {
  uint32_t hash = 0;
  for (size_t at = 0; at < name.size();) {
    const auto lead = static_cast<uint8_t>(name[at++]);
    const int ones = std::countl_one(lead);
    uint32_t point = lead & (0x7FU >> ones);
    for (int i = 1; i < ones && at < name.size(); ++i)
      point = point << 6 | (static_cast<uint8_t>(name[at++]) & 0x3F);
    if (point >= 0x10000) {
      hash = hash * 33 + 0xD800 + ((point - 0x10000) >> 10);
      point = 0xDC00 + (point & 0x3FF);
    }
    hash = hash * 33 + point;
  }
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
