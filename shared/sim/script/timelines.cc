#include "sim/script/timelines.h"

#include <algorithm>

#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/core/standard_commands.h"
#include "sim/script/triggers.h"
#include "sim/script/troops.h"

namespace phalanx {
namespace {

void FireTimeline(State& state, ScriptEvent event, Ref<Timeline> timeline) {
  Fire(state, event, {ScriptValue::Of(ScriptType::kTimeline, timeline)});
}

// Stops a timeline's looping animations for which `chosen` holds, given their first and last ticks.
void StopLoops(State& state, Ref<Timeline> ref, const auto& chosen) {
  const TimelineTables& tables = state.pack().timelines;
  const TickRate rate = state.pack().rate();
  for (const ActorAnimation& loop : tables.animation[tables.all[ref].animation]) {
    const int64_t first = rate.Ticks(loop.at);
    if (loop.loop == 0_fx ||
        !chosen(first, std::max<int64_t>(rate.Ticks(loop.at + loop.loop), first + 1)))
      continue;
    Troops(state, ScriptValue::Of(ScriptType::kGroup, loop.group))
        .StopAnimating([&](const Montage& montage, Ref<Clip> clip) {
          return montage.loop &&
                 (loop.clip ? clip == loop.clip : montage.category() == loop.category);
        });
  }
}

// Plays the clips that start from `first` to `last` ticks in. Skipped clips still affect the
// battle, so a skip leaves out only animations.
void PlayClips(State& state, Ref<Timeline> ref, int64_t first, int64_t last) {
  const TimelineTables& tables = state.pack().timelines;
  const Timeline& timeline = tables.all[ref];
  const auto starts = [&, rate = state.pack().rate()](const auto& clip) {
    return rate.Ticks(clip.at) >= first && rate.Ticks(clip.at) <= last;
  };
  const auto actors = [&](const auto& clip) {
    return Troops(state, ScriptValue::Of(ScriptType::kGroup, clip.group));
  };
  StopLoops(state, ref, [&](int64_t /*start*/, int64_t end) { return end == first; });
  for (const ActorAnimation& clip : tables.animation[timeline.animation]) {
    if (first == last && starts(clip))
      actors(clip).Animate({clip.category, kNoSlot, clip.rate, clip.loop > 0_fx}, clip.clip);
  }
  for (const ActorMovement& clip : tables.movement[timeline.movement]) {
    if (!starts(clip)) continue;
    if (clip.source) {
      actors(clip).Push(clip.source, clip.to, false);
    } else {
      actors(clip).Give({.point = clip.to, .has_point = true, .kind = OrderKind::kMove}, false);
    }
  }
  for (const SignalClip& clip : tables.signal[timeline.signal]) {
    if (!starts(clip)) continue;
    Fire(state, ScriptEvent::kSignal,
         {ScriptValue::Of(ScriptType::kSignal, clip.signal),
          ScriptValue::Of(ScriptType::kTimeline, ref)});
  }
  for (const GameTrack& track : state.registry().tracks()) {
    for (const GameTable& table : state.pack().game_tables)
      track.post(table, state, ref, first, last);
  }
}

bool HasVoted(const Timelines& timelines, const PlayingTimeline& playing, uint32_t slot) {
  if (slot / 8 < playing.skips.size()) return (playing.skips[slot / 8] >> slot % 8 & 1) != 0;
  return std::ranges::count(timelines.votes, SkipVote{playing.timeline, Ref<Slot>::At(slot)}) > 0;
}

bool EveryPlayerSkips(const State& state, const PlayingTimeline& playing) {
  const auto& match = state.Get<Match>();
  for (uint32_t slot = 0; playing.voted && slot < match.seats.rows(); ++slot) {
    if (match.seats[slot].joined && !HasVoted(state.Get<Timelines>(), playing, slot)) return false;
  }
  return playing.voted;
}

// `playing` does not outlast the call.
void AdvanceTimeline(State& state, PlayingTimeline& playing, Tick now) {
  const Ref<Timeline> ref = playing.timeline;
  const Timeline& timeline = state.pack().timelines.all[ref];
  const int64_t length = state.pack().rate().Period(timeline.seconds);
  const int64_t position = (now - playing.start - 1) % length + 1;
  const bool skipped = EveryPlayerSkips(state, playing);
  PlayClips(state, ref, position, skipped ? length : position);
  if (position < length && !skipped) return;
  StopLoops(state, ref,
            [&](int64_t start, int64_t end) { return start <= position && end > position; });

  if (skipped || timeline.next || timeline.wrap == Wrap::kNone) {
    StopTimeline(state, ref);
    if (timeline.next) PlayTimeline(state, timeline.next);
  } else if (timeline.wrap == Wrap::kLoop) {
    PlayClips(state, ref, 0, 0);
  } else {
    playing.held = true;
    FireTimeline(state, ScriptEvent::kTimelineEnd, ref);
  }
}

void ApplySkip(State& state, const Command& command) {
  const int32_t chosen = command.arguments[0];
  const uint16_t slot = command.player_slot();
  auto& timelines = state.Get<Timelines>();
  for (PlayingTimeline& playing : timelines.playing) {
    if (chosen != Command::kAbsent && chosen != playing.timeline.index) continue;
    if (!state.pack().timelines.all[playing.timeline].skippable) continue;
    if (slot / 8U < playing.skips.size()) {
      playing.skips[slot / 8] |= static_cast<uint8_t>(1U << slot % 8);
    } else if (!HasVoted(timelines, playing, slot)) {
      timelines.votes.push_back({playing.timeline, Ref<Slot>::At(slot)});
    }
    playing.voted = true;
  }
}

}  // namespace

void Timelines::Declare(ColumnList& columns) {
  columns.Add("timelines_playing", playing, Rows::kAny);
  columns.Add("timelines_votes", votes, Rows::kAny, Audience::kNobody, SinceRules(2));
  columns.Add("timelines_prepared", prepared, Rows::kAny, Audience::kNobody, SinceRules(2));
}

void Timelines::Register(Registry& registry) {
  registry.AddPart<Timelines>();
  registry.AddCommand(
      {.code = static_cast<uint16_t>(CommandCode::kSkip),
       .name = "skip",
       .arguments = {{.name = "timeline", .fallback = Command::kAbsent, .max = UINT16_MAX}},
       .apply = ApplySkip});
}

void PrepareTimeline(State& state, Ref<Timeline> timeline) {
  Column<Ref<Timeline>>& prepared = state.Get<Timelines>().prepared;
  if (std::ranges::count(prepared, timeline) == 0) prepared.push_back(timeline);
}

void PlayTimeline(State& state, Ref<Timeline> timeline) {
  StopTimeline(state, timeline);
  Column<SkipVote>& votes = state.Get<Timelines>().votes;
  const auto stale = std::ranges::remove(votes, timeline, &SkipVote::timeline);
  votes.erase(stale.begin(), stale.end());
  state.Get<Timelines>().playing.push_back({state.clock().now, timeline});
  FireTimeline(state, ScriptEvent::kTimelineStart, timeline);
  PlayClips(state, timeline, 0, 0);
}

void StopTimeline(State& state, Ref<Timeline> timeline) {
  std::erase(state.Get<Timelines>().prepared, timeline);
  Column<PlayingTimeline>& playing = state.Get<Timelines>().playing;
  const auto found = std::ranges::find(playing, timeline, &PlayingTimeline::timeline);
  if (found == playing.end()) return;
  if (!found->held) {
    const Pack& pack = state.pack();
    const int64_t position = (state.clock().now - found->start) %
                             pack.rate().Period(pack.timelines.all[timeline].seconds);
    StopLoops(state, timeline,
              [&](int64_t start, int64_t end) { return start <= position && end > position; });
    FireTimeline(state, ScriptEvent::kTimelineEnd, timeline);
  }
  playing.erase(found);
}

// In the pack's order, as a chain changes the list of those that play.
void AdvanceTimelines(State& state) {
  Column<PlayingTimeline>& playing = state.Get<Timelines>().playing;
  const Tick now = state.clock().now;
  for (uint32_t row = 0; row < state.pack().timelines.all.rows() && !playing.empty(); ++row) {
    const auto one = std::ranges::find(playing, Ref<Timeline>::At(row), &PlayingTimeline::timeline);
    if (one == playing.end() || one->start >= now) continue;
    if (!one->held) {
      AdvanceTimeline(state, *one, now);
    } else if (EveryPlayerSkips(state, *one)) {
      playing.erase(one);
    }
  }
}

}  // namespace phalanx
