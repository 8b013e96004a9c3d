#pragma once

#include <string>

#include "host/desync_diagnosis.h"
#include "io/status.h"
#include "launch/keys.h"
#include "replay/recorder.h"
#include "server/requests.h"

namespace phalanx {

// What earlier processes with the same options left behind.
struct RecordingStart {
  int done = 0;         // The number of the last finished recording.
  std::string resumed;  // The file to carry on with, or none.
};

// With --repeat and --resume, it is the last of the numbered files that a crash interrupted.
absl::StatusOr<RecordingStart> FindRecordingStart(const ServerOptions& options);

// Where a process's `number`th match, from 1, is recorded. With --record it is that file, and then
// FILE-2.phr and so on; otherwise a new file under replays/.
absl::StatusOr<std::string> ChooseReplayPath(const ServerOptions& options, const MatchPlan& plan,
                                             int number);

// How a server records, as an origin or a standby.
RecorderOptions JournalOptions(const ServerKeys& keys, std::vector<uint64_t> art = {});

// Takes the ledger out of a finished replay of rules 1, so that release 1.0's tools can read it. If
// that fails, the replay is as it was.
void FitReplayForRelease1(const std::string& path, const Pack& pack);

// Writes a report beside the replay, after any that are there, up to a limit.
void WriteDesyncReport(const std::string& replay_path, const DesyncReport& report);

}  // namespace phalanx
