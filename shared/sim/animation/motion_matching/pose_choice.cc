#include "sim/animation/motion_matching/pose_choice.h"

#include <algorithm>
#include <utility>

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
    const Slice<PoseRun> permutations = runs_.PermutationsOf(ref);
    for (uint32_t i = 0; i < permutations.count; ++i)
      BarRun(Ref<PoseRun>::At(permutations.first + i), from, to);
  }

  void BarRun(Ref<PoseRun> ref, Fixed from, Fixed to) {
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
  std::array<PoseRange, size_t{6} * kMaxPermutations> ranges_;  // Two a run, as a loop may cut one.
  size_t count_ = 0;
};

// Moves a reading's places into the space of a root, with that at the origin and facing east.
std::optional<FeatureMeter::Reading> FromRoot(const Marker& root,
                                              std::optional<FeatureMeter::Reading> reading) {
  if (!reading) return reading;
  const auto moved = [&](const Marker& marker) {
    Marker seen = Marker{}.Carry(SeenFrom(root, marker));
    seen.position.z = marker.position.z;
    return seen;
  };
  return FeatureMeter::Reading{reading->value, moved(reading->axes),
                               moved({reading->sample}).position};
}

}  // namespace

PoseChooser::PoseChooser(const State& state)
    : pack_(state.pack()),
      library_(state.Get<PoseLibrary>()),
      agents_(state.Get<Agents>()),
      bodies_(state.Get<Bodies>()),
      intents_(state.Get<Intents>()),
      tree_memory_(state.Get<TreeMemory>()),
      matching_(state.Get<Matching>()),
      sets_(state.Get<AnimationSets>()),
      animations_(state.Get<Animations>()),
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
  const RootGap root_gap = matching_.GapOf(agent);
  const Marker root = root_gap.AddTo({WithZ(trajectory.position), trajectory.yaw});
  AgentPoseSource::Past past{
      .runs = library_.runs(),
      .matcher = MatcherOf(agent),
      .history = matched->history,
      .now = {root.position.xy(), matched->playing().time, matched->playing().run, root.heading},
      .gap = root_gap,
      .age = Fixed::Ratio(age, clock_.rate.per_second),
      .spacing = Fixed::Ratio(gap, clock_.rate.per_second)};
  for (const ShownHistory& shown : matching_.shown.Of(agent)) {
    past.shown = &shown;
    past.shown_now = ShownPose::Of(
        pack_, SampleMatchedPose(pack_, sets_, agents_.unit[agent], matched->stack,
                                 animations_.transition[agent], clock_.now, {}, Detail::kNear));
  }
  return {trajectory, past};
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
                                 Fixed permutation_time, bool keeps_pose,
                                 PoseTrace::Query* trace) const {
  const AgentPoseSource self = PoseSourceOf(matched.agent, &matched);
  std::optional<AgentPoseSource> target;
  if (const std::optional<uint32_t> row = TargetOf(matched.agent))
    target.emplace(PoseSourceOf(*row, matching_.Find(*row)));
  const Subjects subjects{self, self.At(kRootBone, {}), target ? &*target : nullptr,
                          target && target->has_bones(), permutation_time};

  // Where the history has what was shown, it answers for the past, and for a montage's pose.
  const bool records = MatcherOf(matched.agent).shown.count != 0;
  const Transition& transition = animations_.transition[matched.agent];
  const bool covered = records && (transition.from || transition.to);
  const PlayingClip& playing = matched.playing();
  const Ref<PoseDatabase> database = library_.runs().DatabaseOf(playing.run);
  std::span<const int16_t> pose;
  if (keeps_pose && !covered && pack_.databases[database].schema == schema)
    pose = library_.IndexOf(database).FeaturesOf(library_.runs().PoseAt(playing.run, playing.time));

  const FeatureMeter& meter = library_.MeterOf(schema);
  Features query{};
  for (const FeatureMeter::Channel& channel : meter.channels()) {
    const bool recalled = records && Min(channel.def.at, channel.def.origin_offset) < 0_fx;
    if (channel.is_own_pose() && !pose.empty() && !recalled) {
      std::copy_n(&pose[channel.first], channel.def.features(), &query[channel.first]);
    } else if (const auto reading = FeatureMeter::Read(channel, subjects)) {
      meter.Write(channel, reading->value, query);
    }
    if (trace != nullptr)
      trace->readings.push_back(FromRoot(subjects.self_now, FeatureMeter::Read(channel, subjects)));
  }
  FeatureMeter::ClampQuery(query);
  return query;
}

// The playing pose, in whichever of its permutations suits the query best.
PoseMatch PoseChooser::PlayingMatch(const PlayingClip& playing, const Features& query) const {
  const PoseRuns& runs = library_.runs();
  const PoseIndex& index = library_.IndexOf(runs.DatabaseOf(playing.run));
  const Slice<PoseRun> permutations = runs.PermutationsOf(playing.run);
  PoseMatch best;
  for (uint32_t i = 0; i < permutations.count; ++i) {
    const auto run = Ref<PoseRun>::At(permutations.first + i);
    const uint32_t pose = runs.PoseAt(run, Min(playing.time, runs[run].seconds));
    const PoseMatch match{index.CostOf(query, pose), pose};
    if (!best || match < best) best = match;
  }
  return best;
}

uint32_t PoseChooser::Choose(const MatchedAgent& matched, PoseTrace* trace) const {
  const Matcher& matcher = MatcherOf(matched.agent);
  const InUse in_use = DatabasesFor(matched);
  const bool interrupted = matcher.interrupt == Interrupt::kAlways ||
                           (matcher.interrupt == Interrupt::kOnChange && !in_use.has_playing);

  // Databases of one schema and permutation time share a query.
  const bool keeps_pose = !interrupted || !matcher.drop_pose;
  const std::span<const DatabaseUse> uses = pack_.database_uses[matcher.databases];
  using QueryKey = std::pair<Ref<PoseSchema>, Fixed>;
  std::array<QueryKey, kMaxMatcherDatabases + 1> keys;
  std::array<Features, kMaxMatcherDatabases + 1> queries;
  const auto query_for = [&](const DatabaseUse& use) -> const Features& {
    const QueryKey key(pack_.databases[use.database].schema, use.permutation_time);
    size_t place = 0;
    while (keys[place].first && keys[place] != key) ++place;
    if (!keys[place].first) queries[place] = BuildQuery(matched, key.first, key.second, keeps_pose);
    keys[place] = key;
    return queries[place];
  };

  // The best match so far, with its cost in its own schema's units. Ties go to the earlier
  // database.
  PoseMatch best;
  Ref<PoseSchema> best_schema;
  const PlayingClip& playing = matched.playing();
  const bool plays_on = !interrupted && !IsNearItsEnd(playing);
  uint32_t playing_pose = PoseMatch::kNone;
  if (plays_on) {
    const Ref<PoseDatabase> database = library_.runs().DatabaseOf(playing.run);
    const auto use = std::ranges::find(uses, database, &DatabaseUse::database);
    const PoseMatch match =
        PlayingMatch(playing, query_for(use != uses.end() ? *use : DatabaseUse{database}));
    playing_pose = match.pose;
    best_schema = pack_.databases[database].schema;
    best.cost = match.cost + ToSquares(matcher.playing_bias, pack_.schemas[best_schema]);
  }

  const BarredPoses barred(library_.runs(), matcher, clock_, matched);
  for (uint32_t i = 0; i < uses.size(); ++i) {
    if ((in_use.uses >> i & 1) == 0) continue;
    const Ref<PoseSchema> schema = pack_.databases[uses[i].database].schema;
    const int64_t bound = best_schema ? int64_t{best.cost} * pack_.schemas[schema].unit_cost /
                                                pack_.schemas[best_schema].unit_cost -
                                            1
                                      : BoxTree::kBeyond;
    const PoseMatch match = library_.IndexOf(uses[i].database)
                                .Search(query_for(uses[i]), barred.ranges(), simd_,
                                        static_cast<int32_t>(std::clamp<int64_t>(
                                            bound, -BoxTree::kBeyond, BoxTree::kBeyond)));
    if (match) {
      best = match;
      best_schema = schema;
    }
    if (trace == nullptr) continue;
    PoseTrace::Query& traced = trace->queries.emplace_back(PoseTrace::Query{uses[i].database});
    traced.features = BuildQuery(matched, schema, uses[i].permutation_time, keeps_pose, &traced);
  }

  if (trace != nullptr) {
    trace->barred.assign(barred.ranges().begin(), barred.ranges().end());
    trace->playing = playing_pose;
    trace->playing_bias = matcher.playing_bias;
    trace->chosen = best.pose;
  }
  return best.pose;
}

}  // namespace phalanx
