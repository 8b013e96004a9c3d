#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "host/peer.h"
#include "state/diff.h"

namespace phalanx {

class Registry;

namespace wire {
struct Findings;
}

struct DesyncReport {
  std::string player;
  Tick tick;
  std::vector<Difference> differences;  // The client's values are on the left. They are its word.

  // One line, for a log.
  std::string Summary() const;
};

// Finds out what went wrong at a desync, while the match and the client's repair go on. It rebuilds
// the bad tick from the journal's last keyframe and sends it to the client, which has kept its own
// and answers with the differences. One tick is rebuilt at a time, whoever asks.
class Inquests {
 public:
  // With std::launch::async, ticks are rebuilt off the caller's thread.
  Inquests(std::string journal_path, const Registry& registry, std::launch launch);

  // The peer says that it lost sync at a tick.
  static void Open(Peer& peer, Tick tick);
  // Call it for every peer, often.
  void Serve(Peer& peer);
  // Nothing if the peer was not asked.
  static std::optional<DesyncReport> Close(Peer& peer, const wire::Findings& findings);

 private:
  std::string journal_path_;
  const Registry& registry_;
  std::launch launch_;
  Tick tick_;
  std::shared_future<SharedBytes> evidence_;  // For that tick.
};

}  // namespace phalanx
