#include "stream/script_display.h"

#include "sim/core/state.h"
#include "sim/script/scripts.h"
#include "sim/script/timelines.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

bool IsFor(const ScriptMessage& message, Observer viewer) {
  if (message.slot) return viewer.slot == message.slot.index;
  return !message.team || viewer.team == message.team.index;
}

DisplayLine LineOf(const Scripts& scripts, const ScriptMessage& message) {
  DisplayLine line{message.number, message.ends == Tick::Never(), message.shown, message.ends};
  const std::string_view words = scripts.TextOf(message.words);
  if (message.words.type == ScriptType::kText) {
    line.text = words;
  } else if (const auto parts = DecodeValues(words); parts && !parts->empty()) {
    line.key = parts->front().text;
    for (const OwnedValue& part : std::span(*parts).subspan(1)) line.arguments.push_back(part.text);
  }
  return line;
}

}  // namespace

ScriptDisplay ScriptDisplayOf(const State& state, Observer viewer) {
  ScriptDisplay display{state.clock().now};
  const Scripts& scripts = state.Get<Scripts>();
  for (const ScriptMessage& message : scripts.messages) {
    if (IsFor(message, viewer)) display.lines.push_back(LineOf(scripts, message));
  }
  for (const PlayingTimeline& playing : state.Get<Timelines>().playing)
    display.timelines.push_back({playing.timeline, playing.start});
  return display;
}

uint64_t ScriptDisplayDigest(const State& state, Observer viewer) {
  uint64_t digest = 0;
  for (const ScriptMessage& message : state.Get<Scripts>().messages) {
    if (IsFor(message, viewer)) digest = Mix(digest + message.number);
  }
  for (const PlayingTimeline& playing : state.Get<Timelines>().playing)
    digest = Mix(digest + (uint64_t{playing.start.count + 1} << 32 | playing.timeline.index));
  return digest;
}

std::vector<uint8_t> WriteScriptDisplay(const ScriptDisplay& display) {
  return WriteMessageWith([&](flatbuffers::FlatBufferBuilder& builder) {
    std::vector<flatbuffers::Offset<wire::StageLine>> lines;
    lines.reserve(display.lines.size());
    for (const DisplayLine& line : display.lines) {
      const auto key = builder.CreateString(line.key);
      const auto text = builder.CreateString(line.text);
      const auto arguments = builder.CreateVectorOfStrings(line.arguments);
      lines.push_back(wire::CreateStageLine(builder, line.number, line.objective, line.shown.count,
                                            line.ends.count, key, text, arguments));
    }
    std::vector<wire::StageTimeline> timelines;
    timelines.reserve(display.timelines.size());
    for (const DisplayTimeline& one : display.timelines)
      timelines.emplace_back(one.start.count, one.timeline.index);
    return wire::CreateStageDirect(builder, display.tick.count, &lines, &timelines);
  });
}

ScriptDisplay ReadScriptDisplay(const wire::Stage& stage) {
  ScriptDisplay display{{stage.tick()}};
  for (const wire::StageLine* line : *stage.lines()) {
    display.lines.push_back({.number = line->number(),
                             .objective = line->objective(),
                             .shown = {line->shown()},
                             .ends = {line->ends()},
                             .key = line->key()->str(),
                             .text = line->text()->str()});
    for (const flatbuffers::String* argument : *line->arguments())
      display.lines.back().arguments.push_back(argument->str());
  }
  for (const wire::StageTimeline* one : *stage.timelines())
    display.timelines.push_back({{one->timeline()}, {one->start()}});
  return display;
}

}  // namespace phalanx
