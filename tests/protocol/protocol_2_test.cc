// Protocol 2 against its recorded match. The files in protocol-2 never change.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "io/file.h"
#include "stream/chain_packet.h"
#include "stream/context_model.h"
#include "stream/input_codec.h"
#include "stream/messages.h"
#include "tests/protocol/normalise.h"
#include "tests/protocol/recording.h"
#include "tests/protocol/sessions.h"

namespace phalanx::protocol {
namespace {

// A line for each table of trained probabilities.
std::string ProbabilityDigests() {
  std::string lines;
  for (const auto& table : kChainProbabilities)
    lines +=
        fmt::format("{} {:08x}\n", table.size(), Crc32(std::string(table.begin(), table.end())));
  return lines;
}

void Record(const Plot& plot, const Transcript& said) {
  const auto write = [&](const std::string& name, std::span<const uint8_t> bytes) {
    ASSERT_TRUE(WriteFile(plot.folder() + "/" + name, bytes, IfExists::kRefuse).ok()) << name;
  };
  write("messages.zst", SaveTranscript(said));
  write("values.txt", AsBytes(PlayToClients(plot, said)));
  write("probabilities.txt", AsBytes(ProbabilityDigests()));
}

// The optional parts of a message that it has.
void NoteParts(const Exchange& exchange, std::set<std::string>& parts) {
  const auto note = [&parts](const char* part, bool has_it) {
    if (has_it) parts.insert(part);
  };
  const auto any = [](const auto* list) { return flatbuffers::VectorLength(list) > 0; };
  if (!exchange.from_server) {
    if (const auto* input = ReadClientMessage(exchange.bytes)->body_as_Input()) {
      const InputRun run = DecodeInput(BytesOf(input->changes())).value();
      for (const InputChange& change : run.changes) note("face_aim", change.input.face_aim);
    }
    return;
  }
  const wire::ServerMessage& message = *ReadServerMessage(exchange.bytes);
  if (const auto* regions = message.body_as_Regions()) {
    BitReader in(BytesOf(regions->bits()));
    const ChainHeader header = ChainHeader::Read(in);
    note("epoch", header.epoch > 0);
    note("held back", header.held_back);
    note("empty packet", header.is_empty);
    note("shots", !header.is_empty && in.GetFlag());
  } else if (const auto* report = message.body_as_SquadReport()) {
    note("banners", any(report->banners()));
    note("goals", any(report->goals()));
    note("partial", report->partial());
  } else if (const auto* stage = message.body_as_Stage()) {
    note("markers", any(stage->markers()));
    note("prepared", any(stage->prepared()));
    for (const wire::StageLine* line : *stage->lines())
      note("portrait", line->portrait() != nullptr);
  } else if (const auto* hero = message.body_as_Hero()) {
    note("respawn", hero->respawn() != 0);
  } else if (const auto* refused = message.body_as_Refused()) {
    note("refused order", refused->order() != 0);
  } else if (const auto* said = message.body_as_Said()) {
    note(said->is_ping() ? "ping" : "chat", true);
  } else if (const auto* hidden = message.body_as_HiddenAgents()) {
    note("hidden", any(hidden->bits()));
  }
}

TEST(Protocol2, BothEndsWriteTheRecordedBytes) {
  const Plot& plot = PlotOfProtocol2();
  const Transcript said = PlayLive(plot, *plot.open_match());
  if (std::getenv("PHALANX_RECORD_PROTOCOL") != nullptr) Record(plot, WithoutRandomIds(said));
  for (const bool from_server : {false, true})
    ExpectSameMessages(plot, said, RecordingOf(plot), from_server);
}

TEST(Protocol2, ClientsAndFollowersReadTheRecordedServerToTheRecordedValues) {
  const Plot& plot = PlotOfProtocol2();
  EXPECT_EQ(PlayToClients(plot, RecordingOf(plot)), RecordedText(plot, "values.txt"));
}

TEST(Protocol2, TheHostReadsTheRecordedClientsAndGivesTheRecordedAnswers) {
  EXPECT_TRUE(ExpectRecordedAnswers(PlotOfProtocol2())->host->allocator().is_superseded());
}

// No match of a sensible size uses every context of the delta codec.
TEST(Protocol2, EveryStartingProbabilityIsAsRecorded) {
  EXPECT_EQ(ProbabilityDigests(), RecordedText(PlotOfProtocol2(), "probabilities.txt"));
}

TEST(Protocol2, TheRecordingHasEveryKindOfMessageButTheTwoThatItRetires) {
  const Transcript recording = RecordingOf(PlotOfProtocol2());
  for (const bool from_server : {false, true}) {
    std::set<std::string> kinds = KindsOfSchema("release-1.1", from_server);
    EXPECT_EQ(kinds.erase(from_server ? "Shots" : "RegionsAck"), 1);
    EXPECT_EQ(KindsIn(recording, from_server), kinds);
  }
}

TEST(Protocol2, TheRecordingHasTheOptionalPartsThatItAdds) {
  std::set<std::string> parts;
  for (const Exchange& exchange : RecordingOf(PlotOfProtocol2())) NoteParts(exchange, parts);
  EXPECT_THAT(parts, testing::UnorderedElementsAre("face_aim", "epoch", "held back", "empty packet",
                                                   "shots", "banners", "goals", "partial",
                                                   "markers", "prepared", "portrait", "respawn",
                                                   "refused order", "ping", "chat", "hidden"));
}

TEST(Protocols, EveryKindOfMessageInTodaysSchemaIsInSomeRecording) {
  Transcript all = RecordingOf(PlotOfProtocol1());
  std::ranges::copy(RecordingOf(PlotOfProtocol2()), std::back_inserter(all));
  std::set<std::string> from_clients = KindsIn(all, /*from_server=*/false);
  std::set<std::string> from_server = KindsIn(all, /*from_server=*/true);
  from_clients.insert("NONE");
  from_server.insert("NONE");
  for (const wire::ClientBody kind : wire::EnumValuesClientBody())
    EXPECT_THAT(from_clients, testing::Contains(wire::EnumNameClientBody(kind)));
  for (const wire::ServerBody kind : wire::EnumValuesServerBody())
    EXPECT_THAT(from_server, testing::Contains(wire::EnumNameServerBody(kind)));
}

}  // namespace
}  // namespace phalanx::protocol
