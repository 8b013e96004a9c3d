#include "sim/animation/animation.h"

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/animation/locomotion.h"
#include "sim/animation/montage.h"
#include "sim/core/registry.h"
#include "sim/core/selection.h"
#include "state/wide.h"

namespace phalanx {
namespace {

// Ends a blend that has run its time, and starts one to the montage that is playing if it differs.
void AdvanceTransition(const AnimationSets::Set& set, Tick now, uint8_t longest_wait,
                       uint32_t agent, Animations& animations) {
  Transition& transition = animations.transition[agent];
  Locomotions& gaits = animations.locomotion;
  const auto wait = [&](int64_t ticks) {
    gaits.unsettled[agent] = static_cast<uint8_t>(std::clamp<int64_t>(ticks, 1, longest_wait));
  };
  if (transition.from != transition.to) {
    const int64_t left = set.blend_ticks - (now - transition.start);
    if (left > 0) return wait(left);
    transition.from = transition.to;
  }
  gaits.unsettled[agent] = transition.to != animations.montage[agent] ? 1 : 0;
  if (gaits.unsettled[agent] == 0) return;
  gaits.mostly_moving[agent] = gaits.blend[agent] > Locomotion::kFull / 2 ? 1 : 0;
  transition.to = animations.montage[agent];
  transition.start = now;
  wait(set.blend_ticks);
}

void FollowFall(const AnimationSets::Set& set, Clock clock, uint32_t agent, uint8_t airborne,
                Animations& animations) {
  const Montage& montage = animations.montage[agent];
  if (airborne == 0) {
    StopMontage(agent, animations);
  } else if (!montage && airborne > clock.rate.Ticks(set.settings.falling_delay)) {
    PlayMontage(set, clock.now, agent, {.category = Category::kFall, .loop = true}, animations);
  }
}

// Montages cost nothing between their notifies.
void Animate(const Rules& rules, const AnimationSets& sets, Clock clock, AgentRange range,
             const Agents& agents, const Bodies& bodies, Animations& animations,
             Outbox<Notify> notifies) {
  const auto set_of = [&](uint32_t row) -> const AnimationSets::Set& {
    return sets.Of(agents.unit[row]);
  };
  const auto is_falling = [&](uint32_t row) {
    return static_cast<int>(
        static_cast<uint8_t>(animations.montage[row].slot - SlotNumber(Category::kFall, 0)) <
        kSlotsPerCategory);
  };
  // A fall loops, and a loop is due on every tick.
  const Selection eventful(range, [&](size_t row) {
    return static_cast<int>(animations.due[row].count <= clock.now.count) | bodies.airborne[row];
  });
  const auto prefetch = [&](uint32_t row) {
    Prefetch(animations.montage[row], animations.transition[row]);
  };
  ForEachPrefetched(eventful, prefetch, [&](uint32_t row) {
    if (agents.life[row] == Life::kAbsent) {
      animations.due[row] = Tick::Never();
      return;
    }
    if ((is_falling(row) | bodies.airborne[row]) != 0)
      FollowFall(set_of(row), clock, row, bodies.airborne[row], animations);
    if (!animations.montage[row]) animations.due[row] = Tick::Never();
    if (animations.due[row] <= clock.now)
      AdvanceMontage(set_of(row), clock.now, row, animations, notifies);
  });

  ForEachUnitRun(agents, range, [&](AgentRange run, Ref<Unit> unit) {
    const AnimationSets::Set& set = sets.Of(unit);
    uint8_t* unsettled = animations.locomotion.unsettled.data();
    const Selection blending(run, [&](size_t row) { return unsettled[row] == 1; });
    for (const uint32_t row : blending) prefetch(row);
    for (size_t row = run.first; row < run.last; ++row)
      unsettled[row] = static_cast<uint8_t>(unsettled[row] - (unsettled[row] > 1 ? 1 : 0));
    AdvanceLocomotion(set, clock, run, agents, bodies, animations, notifies);
    for (const uint32_t row : blending)
      AdvanceTransition(set, clock.now, rules.longest_crossfade_wait, row, animations);
  });
}

void StartAnimating(const AnimationSets& sets, Clock clock, AgentRange range, const Agents& agents,
                    const Bodies& bodies, Animations& animations) {
  for (const uint32_t row : range) {
    const AnimationSets::Set& set = sets.Of(agents.unit[row]);
    RandomStream& stream = animations.stream[row];
    stream =
        RandomStream::ForAgent(clock.dice.seed, agents.id[row].raw, sets.CrcOf(agents.unit[row]));
    const auto offset = [&](uint8_t slot, Vec2 seconds) {
      if (slot == kNoSlot) return 0;
      const int64_t time = clock.rate.SubTicks(stream.Between(seconds.x, seconds.y));
      return static_cast<int32_t>(time % set.slots[slot].length);
    };
    Locomotion gait;
    gait.idle_slot = PickSlot(set, Category::kIdle, stream);
    gait.move_slot = PickSlot(set, Category::kMove, stream);
    gait.idle_offset = offset(gait.idle_slot, set.settings.idle_offset);
    gait.move_time = offset(gait.move_slot, set.settings.move_offset);
    animations.locomotion.Set(row, gait);
    animations.locomotion.last_yaw[row] = bodies.yaw[row];
    if (clock.now != Tick{} && PlayMontage(set, clock.now, row, {Category::kAppear}, animations)) {
      animations.transition[row] = {animations.montage[row], animations.montage[row], clock.now};
    }
  }
}

}  // namespace

Locomotion Locomotions::At(uint32_t agent) const {
  return {idle_offset[agent], move_time[agent], move_rate[agent], blend[agent],
          next_blend[agent],  idle_slot[agent], move_slot[agent], mostly_moving[agent] != 0};
}

void Locomotions::Set(uint32_t agent, const Locomotion& gait) {
  idle_offset[agent] = gait.idle_offset;
  move_time[agent] = gait.move_time;
  move_rate[agent] = gait.move_rate;
  blend[agent] = gait.blend;
  next_blend[agent] = gait.next_blend;
  idle_slot[agent] = gait.idle_slot;
  move_slot[agent] = gait.move_slot;
  mostly_moving[agent] = gait.mostly_moving ? 1 : 0;
}

void Animations::Declare(ColumnList& columns) {
  columns.Add("stream", stream, Rows::kAgents, Audience::kOwner);
  const auto add = [&](std::string_view name, auto& column) -> ColumnView& {
    return columns.Add(name, column, Rows::kAgents, Audience::kSeen);
  };
  add("idle_offset", locomotion.idle_offset).Range(0, INT32_MAX);
  add("move_time", locomotion.move_time).Range(0, INT32_MAX);
  add("move_rate", locomotion.move_rate);
  add("move_blend", locomotion.blend);
  add("next_move_blend", locomotion.next_blend);
  add("idle_slot", locomotion.idle_slot);
  add("move_slot", locomotion.move_slot);
  add("mostly_moving", locomotion.mostly_moving).Range(0, 1);
  add("last_yaw", locomotion.last_yaw);
  add("unsettled", locomotion.unsettled).Range(0, columns.rules() == 1 ? 1 : UINT8_MAX);
  columns.Add("montage", montage, Rows::kAgents, Audience::kSeen);
  columns.Add("montage_due", due, Rows::kAgents, Audience::kOwner);
  columns.Add("transition", transition, Rows::kAgents, Audience::kSeen);
}

Failure Animations::Check(const State& state) const {
  const Agents& agents = state.Get<Agents>();
  const AnimationSets& sets = state.Get<AnimationSets>();
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    const bool present = agents.life[row] != Life::kAbsent;
    for (const uint8_t slot : {present ? locomotion.idle_slot[row] : kNoSlot,
                               present ? locomotion.move_slot[row] : kNoSlot, montage[row].slot,
                               transition[row].from.slot, transition[row].to.slot}) {
      if (slot == kNoSlot || (agents.unit[row] && sets.Of(agents.unit[row]).Has(slot))) continue;
      return "agent " + std::to_string(row) + " plays a slot that its unit does not have";
    }
    if (present && locomotion.move_slot[row] != kNoSlot &&
        locomotion.move_time[row] >=
            sets.Of(agents.unit[row]).slots[locomotion.move_slot[row]].length) {
      return "agent " + std::to_string(row) + " is past the end of its move clip";
    }
  }
  return std::nullopt;
}

void Animations::Register(Registry& registry) {
  registry.AddPackCheck(AnimationSets::Check);
  registry.AddPart<AnimationSets>();
  registry.AddPart<Animations>(Scope::kHero);
  registry.AddEvent<Notify>();
}

const SystemFunction kStartAnimating = SystemFunction::Of<&StartAnimating>();
const SystemFunction kAnimate = SystemFunction::Of<kWidest<&Animate>>();

}  // namespace phalanx
