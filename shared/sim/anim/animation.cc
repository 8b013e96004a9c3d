#include "sim/anim/animation.h"

#include <bit>

#include "sim/agents.h"
#include "sim/anim/montage.h"
#include "sim/motion/bodies.h"
#include "sim/registry.h"
#include "sim/selection.h"

namespace phalanx {
namespace {

constexpr int32_t kSubTicksPerRate = Fixed::kOne / Montage::kRateOne;
constexpr int32_t kRadiansPerTurnQ16 = 411775;

// The speed that the idle-move blend goes by: negative when the agent backs up.
Fixed GaitSpeed(const AnimationSet& settings, int32_t rate, Vec2 velocity, Angle yaw,
                Angle last_yaw) {
  // The speed to 3%, which is as near as the eye can tell.
  const int32_t most = Max(Abs(velocity.x), Abs(velocity.y)).raw;
  const int32_t least = Min(Abs(velocity.x), Abs(velocity.y)).raw;
  Fixed speed{std::max(most, most - (most >> 3) + (least >> 1))};
  if (settings.angular_speed_weight != 0_fx) {
    const int64_t steps_a_second = std::abs(TurnBetween(last_yaw, yaw)) * rate;
    speed += settings.angular_speed_weight *
             Fixed::FromRaw(steps_a_second * kRadiansPerTurnQ16 / Angle::kTurn);
  }
  const Fixed limit = settings.move_can_reverse ? -speed / 4 : -kMaxSpeed * 2;
  const bool backing = Dot(velocity, CoarseDirection(yaw)) < limit;
  return backing ? -speed : speed;
}

// Moves the idle and move clips on as the last tick said that it would, and reports the notifies of
// whichever shows more.
void AdvanceLocomotion(const AnimationSets::Set& set, Tick now, uint32_t agent, bool audible,
                       Locomotion& gait, Outbox<Notify> notifies) {
  gait.blend = gait.next_blend;
  const bool moving = gait.blend > Locomotion::kFull / 2;
  if (gait.move_rate != 0 && gait.move_slot != kNoSlot) {
    const AnimationSets::Slot& slot = set.slots[gait.move_slot];
    const int32_t from = gait.move_time;
    const int32_t to = from + gait.move_rate * kSubTicksPerRate;
    gait.move_time =
        to >= 0 && to < slot.length ? to : (to % slot.length + slot.length) % slot.length;
    // Going either way, a cue is passed when it lies in (low, high] of some pass.
    const int32_t low = to > from ? from : gait.move_time;
    const int32_t reach =
        std::abs(to - from) * static_cast<int>(audible) * static_cast<int>(moving);
    for (const AnimationSets::Cue& cue : slot.cues) {
      int32_t ahead = cue.time - low + (slot.length & ((cue.time - low - 1) >> 31));
      for (; ahead <= reach; ahead += slot.length) {
        notifies.Post({agent, cue.kind, Category::kMove});
      }
    }
  }
  if (gait.idle_slot != kNoSlot && !set.slots[gait.idle_slot].cues.empty() && audible && !moving) {
    const int64_t time = gait.idle_offset + int64_t{now.count} * Fixed::kOne;
    ForEachCue(set.slots[gait.idle_slot], time - Fixed::kOne, time,
               [&](NotifyKind kind) { notifies.Post({agent, kind, Category::kIdle}); });
  }
}

// Says where the coming tick will take the blend and the move clip.
void PlanLocomotion(const AnimationSets::Set& set, Fixed speed, Locomotion& gait) {
  const int64_t share =
      (int64_t{(Abs(speed) - set.settings.idle_speed).raw} * set.inverse_speed_range) >> 16;
  const auto wanted = static_cast<int32_t>(std::clamp<int64_t>(share, 0, Locomotion::kFull));
  gait.next_blend = static_cast<uint16_t>(
      std::min(std::max(wanted, gait.blend - set.blend_step), gait.blend + set.blend_step));
  // Below the full speed the blend shortens the stride, and above it the clip plays faster.
  const int32_t pace =
      Clamp(Abs(speed) * set.inverse_move_speed, 1_fx, 4_fx).raw / kSubTicksPerRate;
  const int32_t playing = (gait.blend | gait.next_blend) == 0 ? 0 : -1;
  gait.move_rate = static_cast<int16_t>((speed < 0_fx ? -pace : pace) & playing);
}

// Ends a blend that has run its time, and starts one to the montage that is playing if it differs.
void AdvanceTransition(const AnimationSets& sets, const AnimationSets::Set& set, Tick now,
                       const Montage& montage, Locomotion& gait, Transition& transition) {
  if (transition.from != transition.to) {
    if (sets.WeightAfter(set, (now - transition.start) * Fixed::kOne) < 1_fx) return;
    transition.from = transition.to;
  }
  gait.settled = transition.to == montage;
  if (gait.settled) return;
  gait.mostly_moving = gait.blend > Locomotion::kFull / 2;
  transition.to = montage;
  transition.start = now;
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

// Montages cost nothing between their notifies, and neither does an agent who stands.
void Animate(const AnimationSets& sets, Clock clock, AgentRange range, const Agents& agents,
             const Bodies& bodies, Animations& animations, Outbox<Notify> notifies) {
  const auto set_of = [&](uint32_t row) -> const AnimationSets::Set& {
    return sets.Of(agents.unit[row]);
  };
  const auto is_falling = [&](uint32_t row) {
    return static_cast<int>(
        static_cast<uint8_t>(animations.montage[row].slot - SlotNumber(Category::kFall, 0)) <
        kSlotsPerCategory);
  };
  // A fall loops, and a loop is due on every tick.
  const Selection eventful(range, [&](uint32_t row) {
    return static_cast<int>(animations.due[row] <= clock.now) | bodies.airborne[row];
  });
  for (const uint32_t row : eventful) {
    if (agents.life[row] == Life::kAbsent) {
      animations.due[row] = Tick::Never();
      continue;
    }
    if ((is_falling(row) | bodies.airborne[row]) != 0)
      FollowFall(set_of(row), clock, row, bodies.airborne[row], animations);
    if (!animations.montage[row]) animations.due[row] = Tick::Never();
    if (animations.due[row] <= clock.now)
      AdvanceMontage(set_of(row), clock.now, row, animations, notifies);
  }

  const int32_t idle_cues = sets.has_idle_cues() ? 1 : 0;
  const Selection stirring(range, [&](uint32_t row) {
    const Locomotion& gait = animations.locomotion[row];
    return std::bit_cast<uint64_t>(bodies.velocity[row]) |
           static_cast<uint32_t>(gait.move_rate | (bodies.yaw[row].raw ^ gait.last_yaw.raw) |
                                 (gait.settled ? 0 : 1) | idle_cues);
  });
  for (const uint32_t row : stirring) {
    if (agents.life[row] == Life::kAbsent) continue;
    const AnimationSets::Set& set = set_of(row);
    const Montage& montage = animations.montage[row];
    Locomotion& gait = animations.locomotion[row];
    AdvanceLocomotion(set, clock.now, row, !montage, gait, notifies);
    PlanLocomotion(set,
                   GaitSpeed(set.settings, clock.rate.per_second, bodies.velocity[row],
                             bodies.yaw[row], gait.last_yaw),
                   gait);
    gait.last_yaw = bodies.yaw[row];
    if (!gait.settled)
      AdvanceTransition(sets, set, clock.now, montage, gait, animations.transition[row]);
  }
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
    Locomotion& gait = animations.locomotion[row];
    gait.idle_slot = PickSlot(set, Category::kIdle, stream);
    gait.move_slot = PickSlot(set, Category::kMove, stream);
    gait.idle_offset = offset(gait.idle_slot, set.settings.idle_offset);
    gait.move_time = offset(gait.move_slot, set.settings.move_offset);
    gait.last_yaw = bodies.yaw[row];
    if (clock.now != Tick{} && PlayMontage(set, clock.now, row, {Category::kAppear}, animations)) {
      animations.transition[row] = {animations.montage[row], animations.montage[row], clock.now};
    }
  }
}

}  // namespace

void Animations::Declare(ColumnList& columns) {
  columns.Add("stream", stream, Rows::kAgents, Audience::kOwner);
  columns.Add("locomotion", locomotion, Rows::kAgents, Audience::kSeen);
  columns.Add("montage", montage, Rows::kAgents, Audience::kSeen);
  columns.Add("montage_due", due, Rows::kAgents, Audience::kOwner);
  columns.Add("transition", transition, Rows::kAgents, Audience::kSeen);
}

Failure Animations::Check(const State& state) const {
  const Agents& agents = state.Get<Agents>();
  const AnimationSets& sets = state.Get<AnimationSets>();
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    for (const uint8_t slot :
         {locomotion[row].idle_slot, locomotion[row].move_slot, montage[row].slot,
          transition[row].from.slot, transition[row].to.slot}) {
      if (slot == kNoSlot || (agents.unit[row] && sets.Of(agents.unit[row]).Has(slot))) continue;
      return "agent " + std::to_string(row) + " plays a slot that its unit does not have";
    }
    if (locomotion[row].move_slot != kNoSlot &&
        locomotion[row].move_time >=
            sets.Of(agents.unit[row]).slots[locomotion[row].move_slot].length) {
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
  registry.AddSystem<&StartAnimating>("animation", Step::kSpawn);
  registry.AddSystem<&Animate>("animation", Step::kAnimation, Scope::kHero);
}

}  // namespace phalanx
