#include "local/opponents.h"

namespace phalanx {

std::shared_ptr<const Pack> WithStandardOpponents(std::shared_ptr<const Pack> pack,
                                                  std::optional<uint16_t> player_slot) {
  const Ref<Tree> standard = pack->Find(pack->trees, "standard");
  if (pack->rules() < 2 || !standard || !pack->script.file.empty()) return pack;
  auto commanded = std::make_shared<Pack>(*pack);
  for (Slot& slot : commanded->slots) {
    const bool is_ally = player_slot && slot.team == pack->slots[*player_slot].team;
    if (!is_ally && !slot.commander) slot.commander = standard;
  }
  return commanded;
}

}  // namespace phalanx
