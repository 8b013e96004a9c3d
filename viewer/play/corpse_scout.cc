#include "viewer/play/corpse_scout.h"

#include <algorithm>

#include "replay/playback.h"
#include "sim/agents/agents.h"

namespace phalanx::viewer {

bool CorpseScout::StartStretch(const World& shown) {
  world_.reset();
  const auto now =
      std::make_reverse_iterator(noted_.begin() + (shown.tick() - replay_.ticks_after));
  const auto gap = std::find(now, noted_.rend(), 0);
  if (gap == noted_.rend()) return false;
  stretch_end_ = replay_.ticks_after + (noted_.rend() - gap);
  const auto later =
      std::ranges::lower_bound(replay_.keyframes, stretch_end_, {}, &ChunkPlace::tick);
  const ChunkPlace* keyframe = later == replay_.keyframes.begin() ? nullptr : &*std::prev(later);
  world_ = std::make_unique<World>(shown.shared_pack(), shown.registry(), replay_.start.seed,
                                   shown.state().machine());
  failed_ = !Rewind(replay_, keyframe, *world_).ok();
  return !failed_;
}

void CorpseScout::Work(const World& shown, int64_t allowance, SceneBuilder& builder) {
  // A tick of a tiny battle costs about as much as one of this many agents.
  constexpr uint32_t kLeastCost = 500;
  while (allowance > 0 && !failed_) {
    if ((!world_ || world_->tick() >= stretch_end_) && !StartStretch(shown)) return;
    failed_ = !PlayTick(replay_, *world_).ok();
    if (failed_) return;
    builder.NoteDeaths(*world_);
    MarkNoted(world_->tick());
    allowance -= std::max(world_->Get<Agents>().rows(), kLeastCost);
  }
}

}  // namespace phalanx::viewer
