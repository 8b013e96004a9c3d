#pragma once

#include <memory>
#include <optional>

#include "relay/follower.h"
#include "relay/standby_journal.h"
#include "tests/protocol/plot.h"
#include "tests/protocol/witness.h"

namespace phalanx::protocol {

// Today's code in one of a plot's roles: a client, a relay or a standby, with its witness.
class Participant {
 public:
  struct Link {
    std::function<std::optional<std::vector<uint8_t>>()> token;
    DatagramSink send;
    std::shared_ptr<PackStore> packs;  // Only for a client, as is the next.
    ProtocolRange protocols;
  };

  Participant(const Plot& plot, uint8_t part, const Link& link, NetTime now);

  void Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now);
  // Does what the plot has for that step, and updates.
  void Step(uint16_t step, NetTime now);

  void Observe();
  void ObserveHero(const Exchange& message) { witness_.ObserveHero(client_.value(), message); }
  // Call it once, at the end. A standby's has what is in its journal.
  std::string Testify();

 private:
  const Plot& plot_;
  const uint8_t part_;
  Witness witness_;
  std::optional<Client> client_;

  ScratchFolder folder_;
  std::unique_ptr<StandbyJournal> journal_;
  HostOptions relay_options_;
  TickLink relay_link_;  // No gateway reads it.
  std::optional<Follower> follower_;
  bool is_published_ = false;
};

}  // namespace phalanx::protocol
