// Protocol 1 against a match that release 1.0 recorded. Clients of that release are in use, so the
// files in protocol-1 never change.

#include <gmock/gmock.h>

#include "stream/context_model.h"
#include "tests/protocol/recording.h"
#include "tests/protocol/sessions.h"

namespace phalanx::protocol {
namespace {

TEST(Protocol1, TheRecordingHasEveryReleasedKindOfMessage) {
  const Transcript recording = RecordingOf(PlotOfProtocol1());
  for (const bool from_server : {false, true})
    EXPECT_EQ(KindsIn(recording, from_server), KindsOfSchema("format-1", from_server));
}

TEST(Protocol1, BothEndsWriteTheRecordedBytes) {
  const Plot& plot = PlotOfProtocol1();
  const Transcript said = PlayLive(plot, *plot.open_match());
  for (const bool from_server : {false, true})
    ExpectSameMessages(plot, said, RecordingOf(plot), from_server);
}

TEST(Protocol1, ClientsReadTheRecordedServerToTheRecordedValues) {
  const Plot& plot = PlotOfProtocol1();
  EXPECT_EQ(PlayToClients(plot, RecordingOf(plot)), RecordedText(plot, "values.txt"));
}

TEST(Protocol1, TheHostReadsTheRecordedClientsAndGivesTheRecordedAnswers) {
  ExpectRecordedAnswers(PlotOfProtocol1());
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
