// The delta codec: binary arithmetic coding with adaptive contexts, after dead reckoning.
//
// 1. The server keeps a quantised Track for each agent, and changes it only when extrapolating it
//    would exceed an error bound (agent_sample.cc). Most tracks therefore equal their baseline.
// 2. A delta covers one region, which is 32 tracks. Two plain bits give its precision and choose a
//    table of trained probabilities (context_model.cc).
// 3. RegionModel (region_model.h) binarises each track: a "changed" flag for each group of fields,
//    and for a changed one its residual from a prediction. It picks a context for each bit.
// 4. The range coder (arithmetic_coder.h) codes the bit with that context's probability, which then
//    moves 1/24 of the way towards the bit.
//
// The contexts restart with each region, so a delta depends only on its baseline, and one encoding
// serves every client that has that baseline.

#include "stream/region_codec.h"

#include "stream/adaptive_coder.h"
#include "stream/region_model.h"

namespace phalanx {
namespace {

ContextModel InitialContexts(bool is_next) {
  static const auto tables = ExpandProbabilities<ContextModel>(kInitialProbabilities);
  return tables[is_next ? 0 : 1];
}

}  // namespace

const SharedRegion& EmptyRegion() {
  static const SharedRegion empty = std::make_shared<const RegionState>();
  return empty;
}

void EncodeRegion(const TrackPredictor& predictor, const RegionState& baseline,
                  const RegionState& state, bool is_next, StreamMoment now, BitWriter& out) {
  out.PutFlag(state.precision == Precision::kFine);
  ContextModel contexts = InitialContexts(out.PutFlag(is_next));
  AdaptiveCoder<ArithmeticEncoder> coder{ArithmeticEncoder(out)};
  RegionModel model(coder, contexts, predictor, state.precision, now);
  for (int entry = 0; entry < RegionState::kEntries; ++entry)
    model.CodeEntry(baseline.entries[entry], state.entries[entry]);
  coder.direction.Finish();
}

[[gnu::flatten]] bool DecodeRegion(const TrackPredictor& predictor, BitReader& in, StreamMoment now,
                                   RegionState& state) {
  state.precision = in.GetFlag() ? Precision::kFine : Precision::kCoarse;
  ContextModel contexts = InitialContexts(in.GetFlag());
  AdaptiveCoder<ArithmeticDecoder> coder{ArithmeticDecoder(in)};
  RegionModel model(coder, contexts, predictor, state.precision, now);
  static constexpr Track kUnknown;
  for (Track& track : state.entries) track = model.CodeEntry(track, kUnknown);
  coder.direction.Finish();
  return in.ok();
}

}  // namespace phalanx
