#include "stream/chain_codec.h"

#include "stream/adaptive_coder.h"
#include "stream/region_model.h"

namespace phalanx {
namespace {

const ChainContexts& InitialChainContexts(bool is_keyframe, Precision precision) {
  static const auto tables = ExpandProbabilities<ChainContexts>(kChainProbabilities);
  return tables[ChainTableOf(is_keyframe, precision)];
}

}  // namespace

[[gnu::flatten]] void EncodeChanges(const TrackPredictor& predictor, const RegionState& baseline,
                                    const RegionChanges& changes, StreamMoment now,
                                    BitWriter& out) {
  ChainContexts contexts = InitialChainContexts(/*is_keyframe=*/false, baseline.precision);
  AdaptiveCoder<ArithmeticEncoder> coder{ArithmeticEncoder(out)};
  RegionModel model(coder, contexts, predictor, baseline.precision, now);
  for (int entry = 0; entry < RegionState::kEntries; ++entry) {
    const Track& old = baseline.entries[entry];
    const bool changed = (changes.changed >> entry & 1) != 0;
    if (model.CodeChanged(old, changed))
      model.CodeEntry(old, changed ? changes.tracks[entry] : old);
  }
  coder.direction.Finish();
}

void EncodeKeyframe(const TrackPredictor& predictor, const RegionState& state, StreamMoment now,
                    BitWriter& out) {
  ChainContexts contexts = InitialChainContexts(/*is_keyframe=*/true, state.precision);
  AdaptiveCoder<ArithmeticEncoder> coder{ArithmeticEncoder(out)};
  RegionModel model(coder, contexts, predictor, state.precision, now);
  for (const Track& track : state.entries) model.CodeEntry({}, track);
  coder.direction.Finish();
}

[[gnu::flatten]] bool DecodeChanges(const TrackPredictor& predictor, BitReader& in,
                                    bool is_keyframe, StreamMoment now, RegionState& state) {
  ChainContexts contexts = InitialChainContexts(is_keyframe, state.precision);
  AdaptiveCoder<ArithmeticDecoder> coder{ArithmeticDecoder(in)};
  RegionModel model(coder, contexts, predictor, state.precision, now);
  static constexpr Track kUnknown;
  for (Track& track : state.entries) {
    if (model.CodeChanged(track, false)) track = model.CodeEntry(track, kUnknown);
  }
  coder.direction.Finish();
  return in.ok();
}

}  // namespace phalanx
