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
  // As the client reports them, with its own values on the left.
  std::vector<Difference> differences;

  // One line, for a log.
  std::string Summary() const;
};

// Diagnoses desyncs while the match and the client's repair go on.
//
// 1. A client reports the first tick whose hash differed, and keeps its world of that tick.
// 2. The server rebuilds that tick from the journal's last keyframe, and sends it as Evidence.
// 3. The client compares the two states field by field, and answers with Findings.
//
// Only one tick is rebuilt at a time, however many clients ask.
class DesyncDiagnosis {
 public:
  // With std::launch::async, ticks are rebuilt off the caller's thread.
  DesyncDiagnosis(std::string journal_path, const Registry& registry, std::launch launch);

  // Starts a diagnosis for a peer that has reported a desync at `tick`.
  static void Begin(Peer& peer, Tick tick);
  // Starts the rebuild, or sends its result once that is ready. Call it often, for every peer.
  void Serve(Peer& peer);
  // Turns the peer's findings into a report. Nothing if the peer was not sent evidence.
  static std::optional<DesyncReport> Finish(Peer& peer, const wire::Findings& findings);

 private:
  std::string journal_path_;
  const Registry& registry_;
  std::launch launch_;
  Tick tick_;
  std::shared_future<SharedBytes> evidence_;  // The Evidence message for tick_.
};

}  // namespace phalanx
