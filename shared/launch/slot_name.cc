#include "launch/slot_name.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "io/spelling.h"

namespace phalanx {

absl::StatusOr<uint16_t> FindSlot(std::string_view name, const Pack& pack) {
  std::vector<std::string> known;
  for (const Slot& slot : pack.slots) known.emplace_back(pack.Read(slot.name));
  const auto named = std::ranges::find(known, FoldName(name), FoldName);
  if (named != known.end()) return static_cast<uint16_t>(named - known.begin());
  for (uint32_t slot = 0; slot < known.size(); ++slot) {
    if (name == std::to_string(slot)) return static_cast<uint16_t>(slot);
  }
  return BadInput(fmt::format("there is no slot {}{}", Quote(name), Suggest(name, known)));
}

}  // namespace phalanx
