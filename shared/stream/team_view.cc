#include "stream/team_view.h"

#include <utility>

#include "stream/region_codec.h"

namespace phalanx {

TeamView::Tracks& TeamView::TracksOf(uint32_t id) {
  if (id >= tracks_.size()) tracks_.resize(region_count());
  return tracks_[id];
}

const SharedRegion& TeamView::State(uint32_t id, Precision precision) {
  Tracks& tracks = TracksOf(id);
  const auto level = static_cast<size_t>(precision);
  SharedRegion& state = tracks.states[level];
  const UpdateNumber updated = std::exchange(tracks.updated[level], now().update);
  if (updated == now().update) return state;
  tracks.before[level] = updated + 1 == now().update ? state : nullptr;

  RegionState next{.precision = precision};
  ForEachMember(id, [&](int entry, uint32_t alias, const AgentSample& truth, Vec2 before) {
    next.entries[entry] =
        UpdateTrack(predictor_, state->entries[entry], alias, truth, before, precision, now());
  });
  if (next.entries != state->entries) state = std::make_shared<const RegionState>(next);
  return state;
}

const BitWriter& TeamView::Delta(uint32_t id, const SharedRegion& baseline,
                                 const SharedRegion& state) {
  Tracks& tracks = TracksOf(id);
  auto& deltas = tracks.deltas;
  if (std::exchange(tracks.encoded, now().update) != now().update) deltas.clear();
  for (const auto& delta : deltas) {
    if (delta->baseline == baseline && delta->state == state) return delta->bits;
  }
  deltas.push_back(std::make_unique<EncodedDelta>(EncodedDelta{baseline, state, {}}));
  const bool is_next = baseline == tracks.before[static_cast<size_t>(state->precision)];
  EncodeRegion(predictor_, *baseline, *state, is_next, now(), deltas.back()->bits);
  return deltas.back()->bits;
}

}  // namespace phalanx
