#include "stream/script_display.h"

#include <algorithm>

#include "sim/core/state.h"
#include "sim/script/markers.h"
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

uint64_t WithPrepared(uint64_t digest, std::span<const Ref<Timeline>> prepared) {
  for (const Ref<Timeline> timeline : prepared) digest = Mix(digest + timeline.index + 1);
  return digest;
}

uint64_t WithMarker(uint64_t digest, const DisplayMarker& marker) {
  for (const int64_t part : std::initializer_list<int64_t>{
           marker.id, marker.sampled.count, marker.ends.count, marker.at.x.raw, marker.at.y.raw})
    digest = Mix(digest + static_cast<uint64_t>(part) + 1);
  return digest;
}

DisplayMarker DisplayOf(const ScriptMarker& marker) {
  return {marker.id, marker.at, marker.velocity, marker.sampled, marker.ends, bool{marker.agent}};
}

Observer ObserverNamed(Ref<Team> team, Ref<Slot> slot) {
  Observer addressee;
  if (slot) addressee.slot = slot.index;
  if (team) addressee.team = static_cast<uint8_t>(team.index);
  return addressee;
}

flatbuffers::Offset<wire::StageLine> WriteStageLine(flatbuffers::FlatBufferBuilder& builder,
                                                    const DisplayLine& line) {
  const auto key = builder.CreateString(line.key);
  const auto text = builder.CreateString(line.text);
  const auto arguments = builder.CreateVectorOfStrings(line.arguments);
  const MessagePortrait shown = line.portrait.value_or(MessagePortrait{});
  const wire::StagePortrait portrait(shown.turn.raw, shown.tilt.raw, shown.zoom.raw,
                                     shown.unit.index, shown.team.index, shown.clip.index);
  return wire::CreateStageLine(builder, line.number, line.objective, line.shown.count,
                               line.ends.count, key, text, arguments,
                               line.portrait ? &portrait : nullptr);
}

DisplayMarker ReadStageMarker(const wire::StageMarker& marker) {
  const auto within = [](int32_t raw, Fixed most) { return Clamp(Fixed{raw}, -most, most); };
  return {marker.id(),
          {within(marker.x(), kMaxMapSize), within(marker.y(), kMaxMapSize),
           within(marker.z(), kMaxMapSize)},
          {within(marker.east(), kMaxSpeed), within(marker.north(), kMaxSpeed)},
          {marker.sampled()},
          {marker.ends()},
          marker.on_agent()};
}

DisplayLine LineOf(const Scripts& scripts, const ScriptMessage& message) {
  DisplayLine line{message.number, message.ends == Tick::Never(), message.shown, message.ends};
  const auto portrait =
      std::ranges::find(scripts.portraits, message.number, &MessagePortrait::message);
  if (portrait != scripts.portraits.end()) line.portrait = *portrait;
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

ScriptBoard::ScriptBoard(const State& state) : prepared_(state.Get<Timelines>().prepared) {
  const Scripts& scripts = state.Get<Scripts>();
  for (const ScriptMessage& message : scripts.messages)
    entries_.push_back({LineOf(scripts, message), ObserverNamed(message.team, message.slot)});
  for (const ScriptMarker& marker : state.Get<Markers>().all)
    markers_.emplace_back(DisplayOf(marker), ObserverNamed(marker.team, marker.slot));
  for (const PlayingTimeline& playing : state.Get<Timelines>().playing)
    timelines_.push_back({playing.timeline, playing.start});
}

uint64_t ScriptBoard::DigestOf(const State& state) {
  uint64_t digest = 0;
  for (const ScriptMessage& message : state.Get<Scripts>().messages)
    digest = Mix(digest + message.number);
  for (const PlayingTimeline& playing : state.Get<Timelines>().playing)
    digest = WithTimeline(digest, playing.timeline, playing.start);
  for (const ScriptMarker& marker : state.Get<Markers>().all)
    digest = WithMarker(digest, DisplayOf(marker));
  return WithPrepared(digest, state.Get<Timelines>().prepared);
}

ScriptDisplay ScriptBoard::DisplayFor(Observer viewer, Tick now) const {
  ScriptDisplay display{.tick = now, .timelines = timelines_, .prepared = prepared_};
  for (const auto& [line, addressee] : entries_) {
    if (IsFor(addressee, viewer)) display.lines.push_back(line);
  }
  for (const auto& [marker, addressee] : markers_) {
    if (IsFor(addressee, viewer)) display.markers.push_back(marker);
  }
  return display;
}

uint64_t ScriptBoard::DigestFor(Observer viewer) const {
  uint64_t digest = 0;
  for (const auto& [line, addressee] : entries_) {
    if (IsFor(addressee, viewer)) digest = Mix(digest + line.number);
  }
  for (const auto& [timeline, start] : timelines_) digest = WithTimeline(digest, timeline, start);
  for (const auto& [marker, addressee] : markers_) {
    if (IsFor(addressee, viewer)) digest = WithMarker(digest, marker);
  }
  return WithPrepared(digest, prepared_);
}

std::vector<uint8_t> WriteScriptDisplay(const ScriptDisplay& display) {
  return WriteMessageWith([&](flatbuffers::FlatBufferBuilder& builder) {
    std::vector<flatbuffers::Offset<wire::StageLine>> lines;
    lines.reserve(display.lines.size());
    for (const DisplayLine& line : display.lines) lines.push_back(WriteStageLine(builder, line));
    std::vector<wire::StageTimeline> timelines;
    timelines.reserve(display.timelines.size());
    for (const DisplayTimeline& one : display.timelines)
      timelines.emplace_back(one.start.count, one.timeline.index);
    std::vector<wire::StageMarker> markers;
    markers.reserve(display.markers.size());
    for (const auto& [id, at, velocity, sampled, ends, on_agent] : display.markers)
      markers.emplace_back(id, sampled.count, ends.count, at.x.raw, at.y.raw, at.z.raw,
                           velocity.x.raw, velocity.y.raw, on_agent);
    std::vector<uint16_t> prepared(display.prepared.size());
    std::ranges::transform(display.prepared, prepared.begin(), &Ref<Timeline>::index);
    return wire::CreateStageDirect(builder, display.tick.count, &lines, &timelines,
                                   markers.empty() ? nullptr : &markers,
                                   prepared.empty() ? nullptr : &prepared);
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
    if (const wire::StagePortrait* shown = line->portrait()) {
      display.lines.back().portrait = {line->number(),  {shown->turn()}, {shown->tilt()},
                                       {shown->zoom()}, {shown->unit()}, {shown->team()},
                                       {shown->clip()}};
    }
  }
  for (const wire::StageTimeline* one : *stage.timelines())
    display.timelines.push_back({{one->timeline()}, {one->start()}});
  if (const auto* markers = stage.markers()) {
    for (const wire::StageMarker* marker : *markers)
      display.markers.push_back(ReadStageMarker(*marker));
  }
  if (const auto* prepared = stage.prepared()) {
    for (const uint16_t timeline : *prepared) display.prepared.push_back({timeline});
  }
  return display;
}

}  // namespace phalanx
