#include "sim/animation/motion_matching/matching.h"

#include <algorithm>
#include <utility>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/animation/motion_matching/pose_choice.h"
#include "sim/animation/motion_matching/pose_library.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

// A move that is this much longer than the agent's speed explains is a teleport.
constexpr Fixed kTeleportLength = 1.5_fx;
// Below this root speed a clip counts as standing, and its play rate is not adjusted.
constexpr Fixed kSlowestRoot = 0.2_fx;
constexpr uint32_t kSearchesPerJob = 16;

Marker TrueRoot(const Bodies& bodies, uint32_t agent) {
  return {WithZ(bodies.position[agent]), bodies.yaw[agent]};
}

PoseSample SampleOf(const MatchedAgent& matched, const Bodies& bodies, const RootGap& gap) {
  const Marker root = gap.AddTo(TrueRoot(bodies, matched.agent));
  const Vec2 on_map{Clamp(root.position.x, 0_fx, kMaxMapSize),
                    Clamp(root.position.y, 0_fx, kMaxMapSize)};
  return {on_map, matched.playing().time, matched.playing().run, root.heading};
}

// Sets the play rate at which the clip's root motion best matches the agent's velocity.
void MatchPlayRate(const PoseLibrary& library, const Matcher& matcher, Vec2 velocity,
                   PlayingClip& playing_clip) {
  const Vec2 own = library.VelocityOf(library.runs().PoseAt(playing_clip.run, playing_clip.time));
  Fixed rate = 1_fx;
  if (!Within(own, kSlowestRoot)) {
    const int64_t along = int64_t{own.x.raw} * velocity.x.raw + int64_t{own.y.raw} * velocity.y.raw;
    rate = Fixed::FromRaw(along / (LengthSquared(own) / Fixed::kOne));
  }
  rate = Clamp(rate, matcher.play_rate.x, matcher.play_rate.y);
  playing_clip.rate = static_cast<uint16_t>((rate * PlayingClip::kRateOne + 0.5_fx).Whole());
}

// The velocity that the clips should have, in the drawn root's axes: the agent's, and what closes
// the gap.
Vec2 LocalVelocity(const Bodies& bodies, uint32_t agent, const RootRecovery& recovery,
                   const RootGap& gap) {
  const Vec2 closing = gap.position * (recovery.translation_ratio / recovery.time);
  return ToLocal(bodies.velocity[agent] - closing,
                 Direction(bodies.yaw[agent] + Angle::FromRaw(gap.yaw)));
}

// Reports the notifies after `from` and up to `to`, which may be past the end of a loop.
void PostClipNotifies(const Pack& pack, const PoseRun& run, Fixed from, Fixed to, Notify notify,
                      Outbox<Notify> notifies) {
  const Clip& clip = pack.clips[run.clip];
  for (const ClipNotify& cue : pack.notifies[clip.notifies]) {
    notify.kind = cue.kind;
    for (Fixed at = Scale(run.seconds, Min(cue.at, clip.seconds).raw, clip.seconds.raw); at <= to;
         at += run.seconds) {
      if (at > from) notifies.Post(notify);
      if (!run.loop) break;
    }
  }
}

// `last_position` is nothing after a teleport.
RootGap MoveDrawnRoot(const PoseLibrary& library, Ref<Matcher> ref, const Matcher& matcher,
                      Clock clock, const MatchedAgent& matched, std::optional<Vec2> last_position,
                      const Bodies& bodies, const Animations& animations, Matching& matching) {
  const uint32_t row = matched.agent;
  const std::span<RootOffset> own = matching.offsets.Of(row);
  if (own.empty()) return {};
  RootOffset& offset = own[0];
  if (!last_position) {
    offset = {.agent = row, .last_yaw = bodies.yaw[row]};
  } else if (animations.montage[row] || bodies.airborne[row] != 0) {
    offset.Release(matcher.recovery, clock.rate, bodies.yaw[row]);
  } else {
    offset.Follow(matcher.recovery, *last_position, TrueRoot(bodies, row),
                  matched.stack.RootStep(library.runs(), library.ContactsOf(ref), clock.now,
                                         matcher, clock.rate));
  }
  return offset.gap;
}

void AdvanceClips(const Pack& pack, const PoseLibrary& library, const AnimationSets& sets,
                  Clock clock, AgentRange range, const Agents& agents, const Bodies& bodies,
                  const Animations& animations, Matching& matching, Outbox<Notify> notifies) {
  for (MatchedAgent& matched : matching.pool.In(range)) {
    const uint32_t row = matched.agent;
    if (agents.life[row] == Life::kAbsent) continue;
    const Ref<Matcher> ref = pack.units[agents.unit[row]].matcher;
    const Matcher& matcher = pack.matchers[ref];
    const Vec2 last_position = std::exchange(matched.last_position, bodies.position[row]);
    const Vec2 expected = last_position + bodies.velocity[row] / clock.rate.per_second;
    const bool teleported = !Within(bodies.position[row] - expected, kTeleportLength);
    const RootGap gap = MoveDrawnRoot(library, ref, matcher, clock, matched,
                                      teleported ? std::nullopt : std::optional(last_position),
                                      bodies, animations, matching);
    const Vec2 velocity = LocalVelocity(bodies, row, matcher.recovery, gap);
    matched.stack.DropHidden(clock.now, matcher, clock.rate);
    for (PlayingClip& playing_clip : matched.stack.clips) {
      if (!playing_clip) break;
      const PoseRun& run = pack.pose_runs[playing_clip.run];
      const Fixed time = playing_clip.time + playing_clip.Passed(Fixed::kOne, clock.rate);
      if (&playing_clip == &matched.playing() && !animations.montage[row]) {
        PostClipNotifies(pack, run, playing_clip.time, time, {row, {}, animations.StateOf(row)},
                         notifies);
      }
      playing_clip.time = Confine(run, time);
      MatchPlayRate(library, matcher, velocity, playing_clip);
    }

    const PoseSample sample = SampleOf(matched, bodies, gap);
    if (teleported) {
      matched.history.Reset(sample, clock.now);
      matched.due = std::min(matched.due, clock.now);
    } else if (!matched.history.Record(sample, clock.now, library.SampleTicksOf(ref))) {
      continue;
    }
    for (ShownHistory& shown : matching.shown.Of(row)) {
      shown.Record(ShownPose::Of(
          pack, SampleMatchedPose(pack, sets, agents.unit[row], matched.stack,
                                  animations.transition[row], clock.now, {}, Detail::kNear)));
      if (teleported) shown.samples.fill(shown.samples[0]);
    }
  }
}

// Heroes come first and are outside the cap, as their clients cannot know who else is waiting. Of
// the others, those who have waited longest go first.
void QueueSearches(const PoseChooser& chooser, const Pack& pack, Tick now, const Agents& agents,
                   Pool<MatchedAgent>& pool, std::vector<uint64_t>& queue) {
  queue.clear();
  size_t most = pack.settings[0].pose_searches;
  for (uint32_t place = 0; place < pool.rows(); ++place) {
    MatchedAgent& matched = pool[place];
    if (!agents.IsAlive(matched.agent)) continue;
    if (matched.due > now && chooser.CannotWait(matched)) matched.due = now;
    if (matched.due > now) continue;
    const bool is_hero = (agents.status[matched.agent] & status::kHero) != 0;
    most += is_hero ? 1 : 0;
    queue.push_back((is_hero ? 0 : uint64_t{matched.due.count} + 1) << 32 | place);
  }
  if (queue.size() <= most) return;
  std::nth_element(queue.begin(), queue.begin() + static_cast<ptrdiff_t>(most), queue.end());
  queue.resize(most);
}

void Jump(const PoseLibrary& library, const Matcher& matcher, Clock clock, Vec2 velocity,
          uint32_t pose, MatchedAgent& matched) {
  const PlayingClip& old = matched.playing();
  matched.left[1] = matched.left[0];
  matched.left[0] = {
      old.time, clock.now, old.run,
      static_cast<uint16_t>(std::clamp<int64_t>(clock.now - old.chosen, 0, UINT16_MAX))};
  const Ref<PoseRun> run = library.runs().RunOf(pose);
  PlayingClip playing_clip{library.runs().TimeOf(run, pose), clock.now, run};
  MatchPlayRate(library, matcher, velocity, playing_clip);
  matched.stack.Push(playing_clip, matcher, clock.rate);
}

void RemoveAgents(Matching& matching, const auto& gone) {
  matching.pool.RemoveIf(gone);
  matching.offsets.RemoveIf(gone);
  matching.shown.RemoveIf(gone);
}

// A search may read another agent's pose, so all of them choose before any of them jumps.
void SearchPoses(const State& state, const Pack& pack, const PoseLibrary& library, Clock clock,
                 const Agents& agents, const Bodies& bodies, Matching& matching,
                 PoseSearches& searches, PoseTrace& trace) {
  Pool<MatchedAgent>& pool = matching.pool;
  RemoveAgents(matching, [&](const auto& one) { return agents.life[one.agent] == Life::kAbsent; });
  const PoseChooser chooser(state);
  QueueSearches(chooser, pack, clock.now, agents, pool, searches.queue);
  const auto count = static_cast<uint32_t>(searches.queue.size());
  const auto searcher = [&](uint32_t i) -> MatchedAgent& {
    return pool[searches.queue[i] & UINT32_MAX];
  };
  searches.chosen.resize(count);
  state.machine().ForEach((count + kSearchesPerJob - 1) / kSearchesPerJob, [&](uint32_t job) {
    for (uint32_t i = job * kSearchesPerJob; i < std::min(count, (job + 1) * kSearchesPerJob);
         ++i) {
      const MatchedAgent& matched = searcher(i);
      searches.chosen[i] =
          chooser.Choose(matched, matched.agent == trace.watched ? &trace : nullptr);
    }
  });
  for (uint32_t i = 0; i < count; ++i) {
    MatchedAgent& matched = searcher(i);
    const Matcher& matcher = pack.matchers[pack.units[agents.unit[matched.agent]].matcher];
    matched.due = clock.now + clock.rate.Period(matcher.throttle);
    if (searches.chosen[i] == PoseMatch::kNone) continue;
    const Vec2 velocity =
        LocalVelocity(bodies, matched.agent, matcher.recovery, matching.GapOf(matched.agent));
    Jump(library, matcher, clock, velocity, searches.chosen[i], matched);
  }
}

// Also runs when an agent turns into another unit.
void StartMatching(const Pack& pack, const PoseLibrary& library, Clock clock, AgentRange range,
                   const Agents& agents, const Bodies& bodies, Animations& animations,
                   Matching& matching) {
  Pool<MatchedAgent>& pool = matching.pool;
  if (!pool.In(range).empty()) {
    RemoveAgents(matching, [&](const auto& old) {
      return old.agent >= range.first && old.agent < range.last;
    });
  }
  for (const uint32_t row : range) {
    const Ref<Matcher> ref = pack.units[agents.unit[row]].matcher;
    if (!ref) continue;
    const Matcher& matcher = pack.matchers[ref];
    const PoseDatabase& first =
        pack.databases[pack.database_uses[matcher.databases.first].database];
    const auto run = Ref<PoseRun>::At(first.runs.first);
    // The idle clip's random start keeps a crowd out of step here too. A player's hero does not use
    // it: it derives from the hero's id, which would hint at how many other agents there are.
    Locomotions& gaits = animations.locomotion;
    const bool is_hero = (agents.status[row] & status::kHero) != 0;
    const bool staggered = pack.pose_runs[run].loop && !is_hero;
    const Fixed offset{staggered ? gaits.idle_offset[row] / clock.rate.per_second : 0};
    gaits.idle_slot[row] = gaits.move_slot[row] = kNoSlot;

    const uint32_t turn = is_hero ? 0 : clock.TurnOf(row) % clock.rate.Period(matcher.throttle);
    MatchedAgent matched{row, clock.now + turn, bodies.position[row]};
    matched.stack.clips[0] = {Confine(library.runs()[run], offset), clock.now, run};
    matched.history.Reset(SampleOf(matched, bodies, {}), clock.now);
    pool.Stage(matched);
    if (matcher.recovery.is_on())
      matching.offsets.Stage({.agent = row, .last_yaw = bodies.yaw[row]});
    if (matcher.shown.count != 0) matching.shown.Stage({.agent = row});
  }
  pool.Commit();
  matching.offsets.Commit();
  matching.shown.Commit();
}

}  // namespace

bool Matching::Suspend(uint32_t agent, Tick until) {
  const std::span<MatchedAgent> own = pool.Of(agent);
  if (own.empty()) return false;
  own[0].due = std::max(own[0].due, until);
  return true;
}

void Matching::Declare(ColumnList& columns) {
  columns.Add("matching", pool, Rows::kPool, Audience::kOwner);
  columns.Add("root_offset", offsets, Rows::kPool, Audience::kOwner, SinceRules(2));
  columns.Add("shown_poses", shown, Rows::kPool, Audience::kOwner, SinceRules(2));
}

Failure Matching::Check(const State& state) const {
  const Pack& pack = state.pack();
  const Agents& agents = state.Get<Agents>();
  const auto fits = [&](const auto& moment) {
    return !moment.run || moment.time <= pack.pose_runs[moment.run].seconds;
  };
  for (const MatchedAgent& matched : pool) {
    const Ref<Unit> unit = agents.unit[matched.agent];
    const auto& clips = matched.stack.clips;
    if (agents.life[matched.agent] == Life::kAbsent ||
        (unit && pack.units[unit].matcher && matched.playing() &&
         std::all_of(clips.begin(), clips.end(), fits) &&
         std::all_of(matched.left.begin(), matched.left.end(), fits)))
      continue;
    return "agent " + std::to_string(matched.agent) + " plays a pose that it cannot";
  }
  return std::nullopt;
}

void Matching::Register(Registry& registry) {
  registry.AddPackCheck(PoseLibrary::Check);
  registry.AddPart<PoseLibrary>();
  registry.AddPart<Matching>(Scope::kHero);
  registry.AddPart<PoseSearches>();
  registry.AddPart<PoseTrace>();
}

Pose PoseOf(const State& state, uint32_t agent, Fixed fraction, Detail detail) {
  const auto& sets = state.Get<AnimationSets>();
  const auto& animations = state.Get<Animations>();
  const Ref<Unit> unit = state.Get<Agents>().unit[agent];
  const Tick now = state.clock().now;
  if (const MatchedAgent* matched = state.Get<Matching>().Find(agent)) {
    return SampleMatchedPose(state.pack(), sets, unit, matched->stack, animations.transition[agent],
                             now, fraction, detail);
  }
  return SamplePose(sets, unit, animations.locomotion.At(agent), animations.transition[agent], now,
                    fraction, detail);
}

const SystemFunction kStartMatching = SystemFunction::Of<&StartMatching>();
const SystemFunction kAdvanceClips = SystemFunction::Of<&AdvanceClips>();
const SystemFunction kSearchPoses = SystemFunction::Of<&SearchPoses>();

}  // namespace phalanx
