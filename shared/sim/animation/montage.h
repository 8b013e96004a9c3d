#pragma once

#include <cstdint>

#include "sim/animation/animation_sets.h"
#include "sim/core/events.h"

namespace phalanx {

struct MontageRequest {
  Category category = Category::kOther;
  uint8_t pick = kNoSlot;  // From 0; by default one is drawn from the agent's stream.
  Fixed rate = 1_fx;
  bool loop = false;
};

// Draws one of a category's slots. An empty category gives kNoSlot and draws nothing.
uint8_t PickSlot(const AnimationSets::Set& set, Category category, RandomStream& stream);

// Starts a montage in place of any other but a death. False if the category is empty or the agent
// is dying, and then nothing has changed.
bool PlayMontage(const AnimationSets::Set& set, Tick now, uint32_t agent, MontageRequest request,
                 Animations& animations);

// Asks for the rows that PlayMontage will touch.
inline void PrefetchMontage(uint32_t agent, const Animations& animations) {
  Prefetch(animations.montage[agent], animations.stream[agent], animations.due[agent],
           animations.locomotion.unsettled[agent]);
}

void StopMontage(uint32_t agent, Animations& animations);

// Reports the notifies that a due montage has reached, and ends it if it is over.
void AdvanceMontage(const AnimationSets::Set& set, Tick now, uint32_t agent, Animations& animations,
                    Outbox<Notify> notifies);

// Calls `report` for each cue of a looping slot after time `from` and up to time `to`, in order. It
// takes any two times, so a cue is met once in each pass whatever the steps.
void ForEachNotify(const AnimationSets::Slot& slot, int64_t from, int64_t to, const auto& report) {
  for (int64_t pass = (from / slot.length - 1) * slot.length; pass <= to; pass += slot.length) {
    if (pass < 0) continue;
    for (const AnimationSets::TimedNotify& cue : slot.cues) {
      if (pass + cue.time > from && pass + cue.time <= to) report(cue.kind);
    }
  }
}

}  // namespace phalanx
