#include "stream/roster.h"

#include "stream/chat.h"
#include "stream/messages.h"

namespace phalanx {

void Roster::SetPhase(Phase phase) {
  phase_ = phase;
  ++version_;
}

void Roster::Join(uint16_t slot, const std::string& name) {
  players_[slot] = {.name = PlainLine(name), .connected = true, .version = ++version_};
}

void Roster::Leave(uint16_t slot) {
  players_[slot] = {.name = players_[slot].name, .version = ++version_};
}

void Roster::SetReady(uint16_t slot, bool ready) {
  Player& player = players_[slot];
  if (player.ready == ready) return;
  player.ready = ready;
  player.version = ++version_;
}

std::vector<uint8_t> Roster::WriteSince(uint64_t version) const {
  return WriteMessageWith([&](flatbuffers::FlatBufferBuilder& builder) {
    std::vector<flatbuffers::Offset<wire::RosterEntry>> entries;
    for (const auto& [slot, player] : players_) {
      if (player.version <= version) continue;
      entries.push_back(wire::CreateRosterEntryDirect(builder, slot, player.name.c_str(),
                                                      player.ready, player.connected));
    }
    return wire::CreateRosterDirect(builder, static_cast<uint8_t>(phase_), &entries);
  });
}

bool Roster::Read(const wire::Roster& message) {
  if (message.phase() > static_cast<uint8_t>(Phase::kEnded)) return false;
  phase_ = static_cast<Phase>(message.phase());
  for (const wire::RosterEntry* entry : *message.entries()) {
    if (entry->name()->size() > ChatLine::kMaxBytes) return false;
    players_[entry->slot()] = {PlainLine(entry->name()->string_view()), entry->ready(),
                               entry->connected()};
  }
  return true;
}

}  // namespace phalanx
