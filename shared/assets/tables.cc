#include "assets/tables.h"

#include "state/validate.h"

namespace phalanx {

Text TextPool::AddText(std::string_view words) {
  const Text span{text.rows(), static_cast<uint32_t>(words.size())};
  text.insert(text.end(), words.begin(), words.end());
  return span;
}

Failure LoadTables(std::span<const uint8_t> bytes, ColumnFormat format, ColumnList tables) {
  if (Failure failure = LoadColumns(bytes, format, tables)) return failure;
  const std::vector<Flaw> flaws = Validate(tables, nullptr, 1);
  if (flaws.empty()) return std::nullopt;
  return std::string("the ") + format.noun + " is not valid: " + flaws[0].ToString();
}

}  // namespace phalanx
