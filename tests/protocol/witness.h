#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "client/client.h"
#include "relay/follower.h"
#include "tests/protocol/transcript.h"

namespace phalanx::protocol {

// Writes down, a line at a time, the values that one client takes from the server's messages. Long
// lists are written as a count and a CRC-32 of their values, which no struct's layout affects.
class Witness {
 public:
  // Sets the callbacks, so the witness must stay where it is.
  void Attach(ClientOptions& options);
  // Notes what has changed since the last call.
  void Observe(const Client& client);
  void Observe(const Follower& follower);
  // Notes the ticks and the ledger of a standby's file.
  void ObserveJournal(const std::string& path);
  // Notes the hero in a Hero message. The client's own copy has been predicted onwards.
  void ObserveHero(const Client& client, const Exchange& message);

  const std::string& testimony() const { return testimony_; }

 private:
  void NoteChange(const std::string& topic, const std::string& value);
  void ObserveStream(const Client& client);
  // What protocol 2 adds.
  void ObserveLobby(const Client& client);
  void ObserveStreamOfProtocol2(const Client& client);

  std::string testimony_;
  std::string events_;
  std::map<std::string, std::string> last_;
};

}  // namespace phalanx::protocol
