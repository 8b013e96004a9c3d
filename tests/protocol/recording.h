#pragma once

#include <set>
#include <string>

#include "tests/protocol/plot.h"
#include "tests/protocol/transcript.h"

// Reads a protocol's recorded files, and compares with them.

namespace phalanx::protocol {

// A file in the plot's folder.
std::string RecordedText(const Plot& plot, const std::string& name);
Transcript RecordingOf(const Plot& plot);

// The kinds of message in one direction of a transcript, and of a schema in tests/schemas.
std::set<std::string> KindsIn(const Transcript& transcript, bool from_server);
std::set<std::string> KindsOfSchema(const std::string& folder, bool from_server);

// Compares one direction of every connection, once both are normalised.
void ExpectSameMessages(const Plot& plot, const Transcript& said, const Transcript& recorded,
                        bool from_server);

// Plays the recorded clients to today's host. Its answers show what it has read: orders and input
// in Frame, acks and the camera in Regions, and so on. Gives the host.
std::unique_ptr<MatchRig> ExpectRecordedAnswers(const Plot& plot);

}  // namespace phalanx::protocol
