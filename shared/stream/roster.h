#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "stream/phase.h"

namespace phalanx {

namespace wire {
struct Roster;
}

// The match's phase, and who has taken each player slot. The server keeps one, and sends each
// client what has changed since the version that it has.
class Roster {
 public:
  struct Player {
    std::string name;
    bool ready = false;
    bool connected = false;
    uint64_t version = 0;  // Of the server's roster when it last changed.
  };

  Phase phase() const { return phase_; }
  // By slot. One that nobody has ever taken is absent.
  const std::map<uint16_t, Player>& players() const { return players_; }
  uint64_t version() const { return version_; }

  void SetPhase(Phase phase);
  void Join(uint16_t slot, const std::string& name);
  void Leave(uint16_t slot);
  void SetReady(uint16_t slot, bool ready);

  std::vector<uint8_t> WriteSince(uint64_t version) const;
  // False if the message is malformed.
  [[nodiscard]] bool Read(const wire::Roster& message);

 private:
  Phase phase_ = Phase::kLobby;
  std::map<uint16_t, Player> players_;
  uint64_t version_ = 1;
};

}  // namespace phalanx
