#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/authority.h"
#include "host/gateway.h"

namespace phalanx {

// A match and its clients on one thread, with no socket and no clock. The caller hands it
// datagrams, and calls Advance and then Flush every few milliseconds. Times are Unix time.
//
// It only joins an Authority to a Gateway. The server program runs those two on different threads.
class Host {
 public:
  // The world must outlive the host, and only the host may advance it.
  Host(World& world, HostOptions options, DatagramSink send, NetTime now);

  Drop Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now);
  // Makes the next tick if its time has come, and says whether it did.
  bool Advance(NetTime now);
  void Flush(NetTime now);

  // Holds a running match, or lets a paused one go on. False in any other phase.
  bool SetPaused(bool paused) { return authority_.SetPaused(paused); }
  // Disconnects and bans the clients with that name, or in that player slot. Returns how many.
  int Kick(const std::string& name, std::optional<uint16_t> slot, const std::string& reason,
           NetTime now);

  // Ends the match where it stands.
  void Stop(NetTime now);
  // Whether the match has ended and every client has heard so, or had its chance.
  bool IsFinished(NetTime now) const { return gateway_.IsFinished(now); }
  void DisconnectAll(NetTime now) { gateway_.DisconnectAll(now); }

  // When Advance next has work.
  NetTime NextPeriod() const { return authority_.NextPeriod(); }
  // How long the caller may wait for a datagram before it calls again.
  NetTime IdleTime(NetTime now) const;

  SlotAllocator& allocator() { return gateway_.allocator(); }
  const MatchJournal& journal() const { return authority_.journal(); }
  // Whether clients may hear of the journal's entries up to this one.
  bool IsReleased(uint64_t sequence) const { return link_.IsReleased(sequence); }
  Phase phase() const { return authority_.phase(); }
  HostCounts counts() const { return authority_.counts(); }
  std::vector<PlayerRecord> players() const { return authority_.players(); }

 private:
  void Exchange(NetTime now);

  const HostOptions options_;
  TickLink link_;
  Authority authority_;
  Gateway gateway_;
};

}  // namespace phalanx
