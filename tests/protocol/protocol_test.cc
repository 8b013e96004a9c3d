// Protocol 1 against a match that release 1.0 recorded. Clients of that release are in use, so the
// files in protocol-1 never change.

#include <gmock/gmock.h>

#include <cstdlib>
#include <set>
#include <sstream>

#include "io/file.h"
#include "stream/context_model.h"
#include "tests/protocol/plot.h"
#include "tests/protocol/sessions.h"

namespace phalanx::protocol {
namespace {

std::string TextOf(const std::string& path) {
  const std::vector<uint8_t> bytes = ReadFile(PHALANX_TESTS_DIR "/" + path, 1 << 20).value();
  return {bytes.begin(), bytes.end()};
}

Transcript Recording() {
  return LoadTranscript(AsBytes(TextOf("protocol/protocol-1/messages.zst")));
}

// The members of a union in the schema that 1.0 released.
std::set<std::string> ReleasedKinds(const std::string& name) {
  std::string schema = TextOf("schemas/format-1/messages.fbs");
  std::ranges::replace(schema, ',', ' ');
  std::istringstream words(schema.substr(schema.find('{', schema.find("union " + name)) + 1));
  std::set<std::string> kinds;
  for (std::string word; words >> word && word != "}";) kinds.insert(word);
  return kinds;
}

void ExpectSameMessages(Transcript said, Transcript recorded, uint8_t part, bool from_server) {
  SCOPED_TRACE((from_server ? "to " : "from ") + RoleOf(part).request.name);
  for (Transcript* transcript : {&said, &recorded}) {
    *transcript = Normalised(*transcript);
    std::erase_if(*transcript, [&](const Exchange& message) {
      return message.client != part || message.from_server != from_server;
    });
  }
  for (size_t i = 0; i < std::min(said.size(), recorded.size()); ++i) {
    SCOPED_TRACE(recorded[i].Kind() + " at step " + std::to_string(recorded[i].step));
    ASSERT_EQ(said[i].Kind(), recorded[i].Kind());
    ASSERT_EQ(said[i].lane, recorded[i].lane);
    ASSERT_EQ(said[i].bytes, recorded[i].bytes);
  }
  EXPECT_EQ(said.size(), recorded.size());
}

TEST(Protocol1, TheRecordingHasEveryReleasedKindOfMessage) {
  std::set<std::string> from_clients;
  std::set<std::string> from_server;
  for (const Exchange& message : Recording())
    (message.from_server ? from_server : from_clients).insert(message.Kind());
  EXPECT_EQ(from_clients, ReleasedKinds("ClientBody"));
  EXPECT_EQ(from_server, ReleasedKinds("ServerBody"));
}

TEST(Protocol1, BothEndsWriteTheRecordedBytes) {
  const Transcript said = PlayLive(*OpenMatch());
  // A release that brings a new protocol records it in this way, into a new folder.
  if (const char* folder = std::getenv("PHALANX_RECORD_PROTOCOL")) {
    const std::string path = folder;
    ASSERT_TRUE(WriteFile(path + "/messages.zst", SaveTranscript(said), IfExists::kRefuse).ok());
    ASSERT_TRUE(
        WriteFile(path + "/values.txt", AsBytes(PlayToClients(said)), IfExists::kRefuse).ok());
  }
  const Transcript recording = Recording();
  for (uint8_t part = 0; part < kParts; ++part) {
    for (const bool from_server : {false, true})
      ExpectSameMessages(said, recording, part, from_server);
  }
}

TEST(Protocol1, ClientsReadTheRecordedServerToTheRecordedValues) {
  EXPECT_EQ(PlayToClients(Recording()), TextOf("protocol/protocol-1/values.txt"));
}

// The answers show what the host has read: orders and input in Frame, acks and the camera in
// Regions, and a lockstep client's tick in Notice.
TEST(Protocol1, TheHostReadsTheRecordedClientsAndGivesTheRecordedAnswers) {
  const Transcript recording = Recording();
  const std::unique_ptr<MatchRig> rig = OpenMatch();
  const Transcript said = PlayToHost(*rig, recording);
  for (const Part part : {kRed, kBlue, kLaggard}) ExpectSameMessages(said, recording, part, true);
  ASSERT_EQ(rig->desyncs.size(), 1);
  ASSERT_EQ(rig->desyncs[0].differences.size(), 1);
  const Difference& found = rig->desyncs[0].differences[0];
  EXPECT_EQ(found.field, "health");
  EXPECT_EQ(found.agent, 59);
  EXPECT_NEAR(std::stod(found.right) - std::stod(found.left), 4, 0.001);
}

// No match of a sensible size uses every context of the delta codec.
TEST(Protocol1, EveryStartingProbabilityIsAsReleased) {
  std::string probabilities;
  for (const auto& table : kInitialProbabilities) probabilities.append(table.begin(), table.end());
  EXPECT_EQ(probabilities.size(), 1638);
  EXPECT_EQ(Crc32(probabilities), 0xE4B707CC);
}

}  // namespace
}  // namespace phalanx::protocol
