#include "sim/animation/motion_matching/pose_choice.h"

#include <algorithm>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/tree_memory.h"
#include "sim/core/state.h"

namespace phalanx {
namespace {

// The poses that an agent may not jump to.
class BarredPoses {
 public:
  BarredPoses(const PoseRuns& runs, const Matcher& matcher, Clock clock,
              const MatchedAgent& matched)
      : runs_(runs) {
    const auto seconds = [&](int64_t ticks) {
      return Fixed::Ratio(std::clamp<int64_t>(ticks, 0, UINT16_MAX), clock.rate.per_second);
    };
    const PlayingClip& playing = matched.playing();
    const Fixed played = Min(matcher.reselect, seconds(clock.now - playing.chosen));
    Bar(playing.run, playing.time - Max(matcher.window.x, played), playing.time + matcher.window.y);
    for (const RecentClip& left : matched.left) {
      const Fixed remembered = matcher.reselect - seconds(clock.now - left.left);
      if (left.run && remembered > 0_fx)
        Bar(left.run, left.time - Min(remembered, seconds(left.played)), left.time);
    }
  }

  std::span<const PoseRange> ranges() const { return std::span(ranges_).first(count_); }

 private:
  void Bar(Ref<PoseRun> ref, Fixed from, Fixed to) {
    const PoseRun& run = runs_[ref];
    const PoseRange whole{run.roots.first, run.roots.first + run.roots.count};
    const uint32_t first = runs_.PoseAt(ref, Confine(run, from));
    const uint32_t last = runs_.PoseAt(ref, Confine(run, to)) + 1;
    if (run.loop &&
        to - from >= run.seconds - run.seconds / static_cast<int32_t>(run.roots.count - 1)) {
      ranges_[count_++] = whole;
    } else if (first < last) {
      ranges_[count_++] = {first, last};
    } else {
      ranges_[count_++] = {first, whole.last};
      ranges_[count_++] = {whole.first, last};
    }
  }

  const PoseRuns& runs_;
  std::array<PoseRange, 6> ranges_;  // Two for each run, as a loop may cut one.
  size_t count_ = 0;
};

}  // namespace

PoseChooser::PoseChooser(const State& state)
    : pack_(state.pack()),
      library_(state.Get<PoseLibrary>()),
      agents_(state.Get<Agents>()),
      bodies_(state.Get<Bodies>()),
      intents_(state.Get<Intents>()),
      tree_memory_(state.Get<TreeMemory>()),
      matching_(state.Get<Matching>()),
      clock_(state.clock()),
      simd_(state.machine().simd) {}

const Matcher& PoseChooser::MatcherOf(uint32_t agent) const {
  return pack_.matchers[pack_.units[agents_.unit[agent]].matcher];
}

// A steered hero has no target here: its client could not predict what depends on another agent.
std::optional<uint32_t> PoseChooser::TargetOf(uint32_t agent) const {
  if ((agents_.status[agent] & status::kSteered) != 0) return std::nullopt;
  const AgentId target = tree_memory_.TargetOf(agent);
  if (!agents_.IsAlive(target) || target.index() == agent) return std::nullopt;
  return target.index();
}

Trajectory PoseChooser::TrajectoryOf(uint32_t agent) const {
  const Unit& unit = pack_.units[agents_.unit[agent]];
  const bool rooted = (agents_.status[agent] & (status::kRooted | status::kBusy)) != 0;
  return {.position = bodies_.position[agent],
          .velocity = bodies_.velocity[agent],
          .wanted_velocity = intents_.velocity[agent] *
                             Fixed::Ratio(rooted ? 0 : 100 + intents_.haste[agent], 100),
          .acceleration = unit.acceleration,
          .turn_rate = unit.turn_rate,
          .yaw = bodies_.yaw[agent],
          .wanted_yaw = intents_.yaw[agent]};
}

AgentPoseSource PoseChooser::PoseSourceOf(uint32_t agent, const MatchedAgent* matched) const {
  const Trajectory trajectory = TrajectoryOf(agent);
  if (matched == nullptr) return AgentPoseSource(trajectory);
  const int32_t gap = library_.SampleTicksOf(pack_.units[agents_.unit[agent]].matcher);
  const int64_t age = std::clamp<int64_t>(clock_.now - matched->history.sampled, 0, gap);
  return {trajectory,
          library_.runs(),
          matched->history,
          {trajectory.position, matched->playing().time, matched->playing().run, trajectory.yaw},
          Fixed::Ratio(age, clock_.rate.per_second),
          Fixed::Ratio(gap, clock_.rate.per_second)};
}

// Where no database fits, all are in use, so that an agent always has something to play.
PoseChooser::InUse PoseChooser::DatabasesFor(const MatchedAgent& matched) const {
  const std::span<const DatabaseUse> uses = pack_.database_uses[MatcherOf(matched.agent).databases];
  const int64_t speed = LengthSquared(TrajectoryOf(matched.agent).wanted_velocity);
  const Occasion occasion = TargetOf(matched.agent) ? Occasion::kEngaged : Occasion::kCalm;
  const Ref<PoseDatabase> playing = library_.runs().DatabaseOf(matched.playing().run);
  InUse in_use;
  for (uint32_t i = 0; i < uses.size(); ++i) {
    if (speed < Square(uses[i].speeds.x) || speed >= Square(uses[i].speeds.y)) continue;
    if (uses[i].when != Occasion::kAlways && uses[i].when != occasion) continue;
    in_use.uses |= 1U << i;
    in_use.has_playing = in_use.has_playing || uses[i].database == playing;
  }
  return in_use.uses != 0 ? in_use : InUse{(1U << uses.size()) - 1, true};
}

bool PoseChooser::IsNearItsEnd(const PlayingClip& playing_clip) const {
  const PoseRun& run = pack_.pose_runs[playing_clip.run];
  return !run.loop && library_.runs().PoseAt(playing_clip.run, playing_clip.time) >=
                          run.roots.first + CountChoosable(run);
}

bool PoseChooser::CannotWait(const MatchedAgent& matched) const {
  if (IsNearItsEnd(matched.playing())) return true;
  return MatcherOf(matched.agent).interrupt != Interrupt::kNever &&
         !DatabasesFor(matched).has_playing;
}

// A channel with nobody to measure is left at the mean of its database.
Features PoseChooser::BuildQuery(const MatchedAgent& matched, Ref<PoseSchema> schema,
                                 bool keeps_pose) const {
  const AgentPoseSource self = PoseSourceOf(matched.agent, &matched);
  const Marker self_now = self.At(kRootBone, {});
  std::optional<AgentPoseSource> target;
  if (const std::optional<uint32_t> row = TargetOf(matched.agent))
    target.emplace(PoseSourceOf(*row, matching_.Find(*row)));

  const PlayingClip& playing = matched.playing();
  const Ref<PoseDatabase> database = library_.runs().DatabaseOf(playing.run);
  std::span<const int16_t> pose;
  if (keeps_pose && pack_.databases[database].schema == schema)
    pose = library_.IndexOf(database).FeaturesOf(library_.runs().PoseAt(playing.run, playing.time));

  const FeatureMeter& meter = library_.MeterOf(schema);
  Features query{};
  for (const FeatureMeter::Channel& channel : meter.channels()) {
    if (channel.is_own_pose() && !pose.empty()) {
      std::copy_n(&pose[channel.first], channel.def.features(), &query[channel.first]);
    } else if (channel.def.role == ChannelRole::kSelf) {
      meter.Write(channel, FeatureMeter::Read(channel, self, self_now, self), query);
    } else if (target && (channel.bone == kRootBone || target->has_bones())) {
      meter.Write(channel, FeatureMeter::Read(channel, self, self_now, *target), query);
    }
  }
  FeatureMeter::ClampQuery(query);
  return query;
}

uint32_t PoseChooser::Choose(const MatchedAgent& matched, PoseTrace* trace) const {
  const Matcher& matcher = MatcherOf(matched.agent);
  const InUse in_use = DatabasesFor(matched);
  const bool interrupted = matcher.interrupt == Interrupt::kAlways ||
                           (matcher.interrupt == Interrupt::kOnChange && !in_use.has_playing);

  std::array<Ref<PoseSchema>, kMaxMatcherDatabases + 1> schemas;
  std::array<Features, kMaxMatcherDatabases + 1> queries;
  const auto query_for = [&](Ref<PoseSchema> schema) -> const Features& {
    size_t place = 0;
    while (schemas[place] && schemas[place] != schema) ++place;
    if (!schemas[place])
      queries[place] = BuildQuery(matched, schema, !interrupted || !matcher.drop_pose);
    schemas[place] = schema;
    return queries[place];
  };

  // The best match so far, with its cost in its own schema's units. Ties go to the earlier
  // database.
  PoseMatch best;
  Ref<PoseSchema> best_schema;
  const PlayingClip& playing = matched.playing();
  const bool plays_on = !interrupted && !IsNearItsEnd(playing);
  const uint32_t playing_pose = library_.runs().PoseAt(playing.run, playing.time);
  if (plays_on) {
    const Ref<PoseDatabase> database = library_.runs().DatabaseOf(playing.run);
    best_schema = pack_.databases[database].schema;
    best.cost = library_.IndexOf(database).CostOf(query_for(best_schema), playing_pose) +
                ToSquares(matcher.playing_bias, pack_.schemas[best_schema]);
  }

  const BarredPoses barred(library_.runs(), matcher, clock_, matched);
  const std::span<const DatabaseUse> uses = pack_.database_uses[matcher.databases];
  for (uint32_t i = 0; i < uses.size(); ++i) {
    if ((in_use.uses >> i & 1) == 0) continue;
    const Ref<PoseSchema> schema = pack_.databases[uses[i].database].schema;
    const int64_t bound = best_schema ? int64_t{best.cost} * pack_.schemas[schema].unit_cost /
                                                pack_.schemas[best_schema].unit_cost -
                                            1
                                      : BoxTree::kBeyond;
    const PoseMatch match = library_.IndexOf(uses[i].database)
                                .Search(query_for(schema), barred.ranges(), simd_,
                                        static_cast<int32_t>(std::clamp<int64_t>(
                                            bound, -BoxTree::kBeyond, BoxTree::kBeyond)));
    if (match) {
      best = match;
      best_schema = schema;
    }
    if (trace != nullptr) trace->queries.push_back({uses[i].database, query_for(schema)});
  }

  if (trace != nullptr) {
    trace->barred.assign(barred.ranges().begin(), barred.ranges().end());
    trace->playing = plays_on ? playing_pose : PoseMatch::kNone;
    trace->playing_bias = matcher.playing_bias;
    trace->chosen = best.pose;
  }
  return best.pose;
}

}  // namespace phalanx
