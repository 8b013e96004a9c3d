#include "stream/staging.h"

#include "sim/core/state.h"
#include "sim/script/scripts.h"
#include "sim/script/timelines.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

bool IsFor(const ScriptMessage& message, Onlooker viewer) {
  if (message.slot) return viewer.slot == message.slot.index;
  return !message.team || viewer.team == message.team.index;
}

StageLine LineOf(const Scripts& scripts, const ScriptMessage& message) {
  StageLine line{message.number, message.ends == Tick::Never(), message.shown, message.ends};
  const std::string_view words = scripts.TextOf(message.words);
  if (message.words.type == ScriptType::kText) {
    line.text = words;
  } else if (const auto parts = DecodeValues(words); parts && !parts->empty()) {
    line.key = parts->front().text;
    for (const LooseValue& part : std::span(*parts).subspan(1)) line.arguments.push_back(part.text);
  }
  return line;
}

}  // namespace

Staging StagingOf(const State& state, Onlooker viewer) {
  Staging staging{state.clock().now};
  const Scripts& scripts = state.Get<Scripts>();
  for (const ScriptMessage& message : scripts.messages) {
    if (IsFor(message, viewer)) staging.lines.push_back(LineOf(scripts, message));
  }
  for (const PlayingTimeline& playing : state.Get<Timelines>().playing)
    staging.timelines.push_back({playing.timeline, playing.start});
  return staging;
}

uint64_t StagingDigest(const State& state, Onlooker viewer) {
  uint64_t digest = 0;
  for (const ScriptMessage& message : state.Get<Scripts>().messages) {
    if (IsFor(message, viewer)) digest = Mix(digest + message.number);
  }
  for (const PlayingTimeline& playing : state.Get<Timelines>().playing)
    digest = Mix(digest + (uint64_t{playing.start.count + 1} << 32 | playing.timeline.index));
  return digest;
}

std::vector<uint8_t> WriteStaging(const Staging& staging) {
  return WriteMessageWith([&](flatbuffers::FlatBufferBuilder& builder) {
    std::vector<flatbuffers::Offset<wire::StageLine>> lines;
    lines.reserve(staging.lines.size());
    for (const StageLine& line : staging.lines) {
      const auto key = builder.CreateString(line.key);
      const auto text = builder.CreateString(line.text);
      const auto arguments = builder.CreateVectorOfStrings(line.arguments);
      lines.push_back(wire::CreateStageLine(builder, line.number, line.objective, line.shown.count,
                                            line.ends.count, key, text, arguments));
    }
    std::vector<wire::StageTimeline> timelines;
    timelines.reserve(staging.timelines.size());
    for (const StageTimeline& one : staging.timelines)
      timelines.emplace_back(one.start.count, one.timeline.index);
    return wire::CreateStageDirect(builder, staging.tick.count, &lines, &timelines);
  });
}

Staging ReadStaging(const wire::Stage& stage) {
  Staging staging{{stage.tick()}};
  for (const wire::StageLine* line : *stage.lines()) {
    staging.lines.push_back({.number = line->number(),
                             .objective = line->objective(),
                             .shown = {line->shown()},
                             .ends = {line->ends()},
                             .key = line->key()->str(),
                             .text = line->text()->str()});
    for (const flatbuffers::String* argument : *line->arguments())
      staging.lines.back().arguments.push_back(argument->str());
  }
  for (const wire::StageTimeline* one : *stage.timelines())
    staging.timelines.push_back({{one->timeline()}, {one->start()}});
  return staging;
}

}  // namespace phalanx
