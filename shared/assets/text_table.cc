#include "assets/text_table.h"

namespace phalanx {
namespace {

constexpr ColumnFormat kTextTableFormat{"PHXT", "text table", 1};

}  // namespace

ColumnList TextTable::Tables() {
  ColumnList tables;
  tables.AddTable("text", pool_.text);
  tables.AddTable("entries", entries_).fields[0].Range(0, 255);
  return tables;
}

std::vector<uint8_t> TextTable::Save(const std::map<std::string, std::string>& texts) {
  TextTable table;
  for (const auto& [key, text] : texts)
    table.entries_.push_back({table.pool_.AddText(key), table.pool_.AddText(text)});
  return SaveColumns(table.Tables(), kTextTableFormat);
}

Failure TextTable::Load(std::span<const uint8_t> bytes) {
  *this = {};
  if (Failure failure = LoadTables(bytes, kTextTableFormat, Tables())) return failure;
  index_ = NameIndex::Of(pool_, entries_);
  return std::nullopt;
}

std::optional<std::string_view> TextTable::Find(std::string_view key) const {
  const std::optional<uint32_t> row = index_.Find(key);
  return row ? std::optional(pool_.Read(entries_[*row].value)) : std::nullopt;
}

}  // namespace phalanx
