#include "stream/script_display.h"

#include "sim/core/state.h"
#include "sim/script/scripts.h"
#include "sim/script/timelines.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

bool IsFor(Observer addressee, Observer viewer) {
  if (addressee.slot) return viewer.slot == addressee.slot;
  return !addressee.team || viewer.team == addressee.team;
}

uint64_t WithTimeline(uint64_t digest, Ref<Timeline> timeline, Tick start) {
  return Mix(digest + (uint64_t{start.count + 1} << 32 | timeline.index));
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
  return ScriptBoard(state).DisplayFor(viewer, state.clock().now);
}

ScriptBoard::ScriptBoard(const State& state) {
  const Scripts& scripts = state.Get<Scripts>();
  for (const ScriptMessage& message : scripts.messages) {
    Entry& entry = entries_.emplace_back(Entry{LineOf(scripts, message)});
    if (message.slot) entry.addressee.slot = message.slot.index;
    if (message.team) entry.addressee.team = static_cast<uint8_t>(message.team.index);
  }
  for (const PlayingTimeline& playing : state.Get<Timelines>().playing)
    timelines_.push_back({playing.timeline, playing.start});
}

uint64_t ScriptBoard::DigestOf(const State& state) {
  uint64_t digest = 0;
  for (const ScriptMessage& message : state.Get<Scripts>().messages)
    digest = Mix(digest + message.number);
  for (const PlayingTimeline& playing : state.Get<Timelines>().playing)
    digest = WithTimeline(digest, playing.timeline, playing.start);
  return digest;
}

ScriptDisplay ScriptBoard::DisplayFor(Observer viewer, Tick now) const {
  ScriptDisplay display{.tick = now, .timelines = timelines_};
  for (const auto& [line, addressee] : entries_) {
    if (IsFor(addressee, viewer)) display.lines.push_back(line);
  }
  return display;
}

uint64_t ScriptBoard::DigestFor(Observer viewer) const {
  uint64_t digest = 0;
  for (const auto& [line, addressee] : entries_) {
    if (IsFor(addressee, viewer)) digest = Mix(digest + line.number);
  }
  for (const auto& [timeline, start] : timelines_) digest = WithTimeline(digest, timeline, start);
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
