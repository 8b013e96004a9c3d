#include "tests/protocol/recording.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "io/file.h"
#include "tests/protocol/normalise.h"
#include "tests/protocol/sessions.h"

namespace phalanx::protocol {
namespace {

std::string TextOf(const std::string& path) {
  const std::vector<uint8_t> bytes = Must(ReadFile(path, 1 << 20));
  return {bytes.begin(), bytes.end()};
}

// The time that a follower's downloads take depends on the compressor. It decides where they fall
// among its other messages, and how often it repeats that it has loaded.
Transcript MessagesOf(Transcript transcript, const Plot& plot, size_t part, bool from_server) {
  std::erase_if(transcript, [&](const Exchange& message) {
    return message.client != part || message.from_server != from_server;
  });
  if (!plot.roles[part].is_follower()) return transcript;
  std::multimap<decltype(Exchange::lane), Exchange> by_lane;
  for (const Exchange& message : transcript) by_lane.emplace(message.lane, message);
  transcript.clear();
  for (const auto& [lane, message] : by_lane) transcript.push_back(message);
  const auto repeats = std::ranges::unique(transcript, [](const Exchange& a, const Exchange& b) {
    return a.Kind() == "Progress" && a.bytes == b.bytes;
  });
  transcript.erase(repeats.begin(), repeats.end());
  return transcript;
}

void ExpectSameList(const Transcript& said, const Transcript& recorded) {
  for (size_t i = 0; i < std::min(said.size(), recorded.size()); ++i) {
    SCOPED_TRACE(recorded[i].Kind() + " at step " + std::to_string(recorded[i].step));
    ASSERT_EQ(said[i].Kind(), recorded[i].Kind());
    ASSERT_EQ(said[i].lane, recorded[i].lane);
    ASSERT_EQ(said[i].bytes, recorded[i].bytes);
  }
  EXPECT_EQ(said.size(), recorded.size());
}

}  // namespace

std::string RecordedText(const Plot& plot, const std::string& name) {
  return TextOf(plot.folder() + "/" + name);
}

Transcript RecordingOf(const Plot& plot) {
  return LoadTranscript(AsBytes(RecordedText(plot, "messages.zst")));
}

std::set<std::string> KindsIn(const Transcript& transcript, bool from_server) {
  std::set<std::string> kinds;
  for (const Exchange& message : transcript) {
    if (message.from_server == from_server) kinds.insert(message.Kind());
  }
  return kinds;
}

std::set<std::string> KindsOfSchema(const std::string& folder, bool from_server) {
  std::string schema = TextOf(PHALANX_TESTS_DIR "/schemas/" + folder + "/messages.fbs");
  std::ranges::replace(schema, ',', ' ');
  const size_t start = schema.find(from_server ? "union ServerBody" : "union ClientBody");
  std::istringstream words(schema.substr(schema.find('{', start) + 1));
  std::set<std::string> kinds;
  for (std::string word; words >> word && word != "}";) kinds.insert(word);
  return kinds;
}

void ExpectSameMessages(const Plot& plot, const Transcript& said, const Transcript& recorded,
                        bool from_server) {
  const Transcript plain_said = Normalised(said);
  const Transcript plain_recorded = Normalised(recorded);
  for (size_t part = 0; part < plot.roles.size(); ++part) {
    SCOPED_TRACE((from_server ? "to " : "from ") + plot.roles[part].request.name);
    ExpectSameList(MessagesOf(plain_said, plot, part, from_server),
                   MessagesOf(plain_recorded, plot, part, from_server));
  }
}

std::unique_ptr<MatchRig> ExpectRecordedAnswers(const Plot& plot) {
  Transcript recording = RecordingOf(plot);
  std::unique_ptr<MatchRig> rig = plot.open_match();
  const Transcript said = PlayToHost(plot, *rig, recording);
  std::erase_if(recording, [&](const Exchange& message) {
    return plot.roles[message.client].is_fetcher || message.Kind() == "PackData";
  });
  ExpectSameMessages(plot, said, recording, /*from_server=*/true);
  // In every plot, a lockstep client takes 4 from this agent's health.
  EXPECT_EQ(rig->desyncs.size(), 1);
  EXPECT_EQ(rig->desyncs.at(0).differences.size(), 1);
  const Difference& found = rig->desyncs.at(0).differences.at(0);
  EXPECT_EQ(found.field, "health");
  EXPECT_EQ(found.agent, 59);
  EXPECT_NEAR(std::stod(found.right) - std::stod(found.left), 4, 0.001);
  return rig;
}

}  // namespace phalanx::protocol
