#include "scene/stream_animator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "scene/scene.h"
#include "sim/content/pack.h"

namespace phalanx {
namespace {

StreamAnimation FirstGait(const AnimationSets::Set& set, const SeenAgent& agent, Tick now) {
  const uint64_t draw = Mix(agent.alias);
  const auto pick = [&](Category category, int shift) {
    const uint32_t count = set.CountOf(category);
    return count == 0 ? kNoSlot : SlotNumber(category, (draw >> shift & 255) % count);
  };
  StreamAnimation gait{agent.alias, agent.unit, {}, {agent.montage, agent.montage, now}};
  gait.locomotion.idle_slot = pick(Category::kIdle, 0);
  gait.locomotion.move_slot = pick(Category::kMove, 8);
  gait.locomotion.idle_offset = static_cast<int32_t>(draw >> 16 & 0xFFFFFF);
  gait.locomotion.move_time = static_cast<int32_t>(draw >> 40);
  return gait;
}

// `passed` is in 65536ths of a tick.
void Walk(const AnimationSets& sets, const AnimationSets::Set& set, float speed, bool backing,
          int64_t passed, Locomotion& gait) {
  const float idle = ToFloat(set.settings.idle_speed);
  const float full = ToFloat(set.settings.move_speed);
  const float share = std::clamp((speed - idle) / std::max(full - idle, 0.01F), 0.F, 1.F);
  const int64_t most = sets.WeightAfter(set, passed).raw;
  gait.blend = gait.next_blend = static_cast<uint16_t>(std::clamp<int64_t>(
      std::lround(share * Locomotion::kFull), gait.blend - most, gait.blend + most));
  if (gait.move_slot == kNoSlot) return;
  const float pace = std::clamp(speed / full, 1.F, 4.F) * (backing ? -1.F : 1.F);
  const int32_t length = set.slots[gait.move_slot].length;
  const int64_t time = gait.move_time + std::lround(pace * static_cast<float>(passed));
  gait.move_time = static_cast<int32_t>((time % length + length) % length);
}

// As in the simulation, a montage that comes in mid-blend waits for the blend to end.
void FollowMontage(const AnimationSets& sets, const AnimationSets::Set& set, const Montage& montage,
                   Tick now, StreamAnimation& gait) {
  Transition& transition = gait.transition;
  if (transition.from != transition.to && now >= transition.start &&
      sets.WeightAfter(set, (now - transition.start) * Fixed::kOne) < 1_fx) {
    return;
  }
  transition.from = transition.to;
  if (transition.to == montage) return;
  gait.locomotion.mostly_moving = gait.locomotion.blend > Locomotion::kFull / 2;
  transition.to = montage;
  transition.start = now;
}

}  // namespace

std::span<const StreamAnimation> StreamAnimator::Update(const Pack& pack, const AnimationSets& sets,
                                                        std::span<const SeenAgent> agents,
                                                        int ticks_per_update, TickTime time) {
  const int64_t now = int64_t{time.tick.count} * Fixed::kOne + time.fraction.raw;
  const int64_t second = pack.rate().SubTicks(1_fx);
  const int64_t passed = std::clamp<int64_t>(now - std::exchange(time_, now), 0, second);
  const float updates_a_second = static_cast<float>(pack.rate().per_second) /
                                 static_cast<float>(std::max(ticks_per_update, 1));
  earlier_.swap(animations_);
  animations_.clear();
  auto known = earlier_.begin();
  for (const SeenAgent& agent : agents) {
    StreamAnimation& gait = animations_.emplace_back(StreamAnimation{agent.alias, agent.unit});
    if (agent.unit >= pack.units.size()) continue;
    const AnimationSets::Set& set = sets.Of({agent.unit});
    while (known != earlier_.end() && known->alias < agent.alias) ++known;
    const bool is_new =
        known == earlier_.end() || known->alias != agent.alias || known->unit != agent.unit;
    gait = is_new ? FirstGait(set, agent, time.tick) : *known;

    const float east = ToFloat(agent.step.x);
    const float north = ToFloat(agent.step.y);
    const float step = std::sqrt(east * east + north * north);
    const bool backing = set.settings.move_can_reverse &&
                         ToFloat(Dot(agent.step, CoarseDirection(agent.yaw))) < -step / 4;
    Walk(sets, set, step * updates_a_second, backing, is_new ? second : passed, gait.locomotion);
    FollowMontage(sets, set, agent.montage, time.tick, gait);
  }
  return animations_;
}

}  // namespace phalanx
