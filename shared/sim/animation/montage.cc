#include "sim/animation/montage.h"

namespace phalanx {

uint8_t PickSlot(const AnimationSets::Set& set, Category category, RandomStream& stream) {
  const uint32_t count = set.CountOf(category);
  return count == 0 ? kNoSlot : SlotNumber(category, stream.Pick(count));
}

bool PlayMontage(const AnimationSets::Set& set, Tick now, uint32_t agent, MontageRequest request,
                 Animations& animations) {
  Montage& montage = animations.montage[agent];
  if (montage && montage.category() == Category::kDeath) return false;
  const uint8_t slot = request.pick < set.CountOf(request.category)
                           ? SlotNumber(request.category, request.pick)
                           : PickSlot(set, request.category, animations.stream[agent]);
  if (slot == kNoSlot) return false;
  // Rounded up, so that a notify is never a tick late for want of a 4096th.
  const int32_t rate = (request.rate.raw + 15) / Montage::kSubTicksPerRate;
  montage = {now, static_cast<uint16_t>(std::clamp<int32_t>(rate, 1, UINT16_MAX)), slot,
             request.loop};
  animations.due[agent] = now;
  animations.locomotion.unsettled[agent] = 1;
  return true;
}

void StopMontage(uint32_t agent, Animations& animations) {
  animations.montage[agent] = {};
  animations.locomotion.unsettled[agent] = 1;
}

void AdvanceMontage(const AnimationSets::Set& set, Tick now, uint32_t agent, Animations& animations,
                    Outbox<Notify> notifies) {
  const Montage montage = animations.montage[agent];
  const AnimationSets::Slot& slot = set.slots[montage.slot];
  const auto report = [&](NotifyKind kind) { notifies.Post({agent, kind, montage.category()}); };
  // A montage that started after the last tick's animation step has been due since that tick.
  const int64_t from = montage.TimeAt(animations.due[agent] < now ? now + -2 : now + -1);
  const int64_t to = montage.TimeAt(now);

  int64_t next = slot.length - 1;
  if (montage.loop) {
    ForEachNotify(slot, from, to, report);
    next = to + 1;
  } else {
    for (const AnimationSets::TimedNotify& cue : slot.cues) {
      if (cue.time > to) {
        next = std::min<int64_t>(next, cue.time);
      } else if (cue.time > from) {
        report(cue.kind);
      }
    }
    if (to >= slot.length) {
      report(NotifyKind::kEnd);
      animations.due[agent] = Tick::Never();
      if (montage.category() != Category::kDeath) StopMontage(agent, animations);
      return;
    }
  }
  const int64_t step = montage.TimeAt(montage.start + 1);
  animations.due[agent] = std::max(now + 1, montage.start + (next + step - 1) / step);
}

}  // namespace phalanx
