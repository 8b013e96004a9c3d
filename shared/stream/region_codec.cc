#include "stream/region_codec.h"

#include <bit>

#include "stream/region_model.h"

namespace phalanx {
namespace {

Odds StartingOdds(bool is_next) {
  static const std::array<Odds, 2> tables = [] {
    std::array<Odds, 2> odds{};
    for (size_t table = 0; table < odds.size(); ++table) {
      std::array<Chance, kOddsCount> chances{};
      for (size_t i = 0; i < kOddsCount; ++i)
        chances[i] = static_cast<Chance>(kStartingOdds[table][i] * 256 + 128);
      odds[table] = std::bit_cast<Odds>(chances);
    }
    return odds;
  }();
  return tables[is_next ? 0 : 1];
}

// Learns a little from each answer, as a region's agents are mostly all marching or all fighting.
template <class Direction>
struct Adaptive {
  static constexpr int kInertia = 24;

  [[gnu::always_inline]] bool Ask(Chance& chance, bool answer) {
    answer = direction.Code(chance, answer);
    chance = static_cast<Chance>(chance + ((answer ? UINT16_MAX - 64 : 64) - chance) / kInertia);
    return answer;
  }
  bool Toss(bool answer) { return direction.Code(1 << 15, answer); }
  void Begin(Topic /*topic*/) {}

  Direction direction;
};

}  // namespace

const SharedRegion& EmptyRegion() {
  static const SharedRegion empty = std::make_shared<const RegionState>();
  return empty;
}

void EncodeRegion(const Playbook& playbook, const RegionState& baseline, const RegionState& state,
                  bool is_next, StreamMoment now, BitWriter& out) {
  out.PutFlag(state.precision == Precision::kFine);
  Odds odds = StartingOdds(out.PutFlag(is_next));
  Adaptive<ArithmeticEncoder> coder{ArithmeticEncoder(out)};
  RegionModel model(coder, odds, playbook, state.precision, now);
  for (int seat = 0; seat < RegionState::kSeats; ++seat)
    model.Seat(baseline.seats[seat], state.seats[seat]);
  coder.direction.Finish();
}

[[gnu::flatten]] bool DecodeRegion(const Playbook& playbook, BitReader& in, StreamMoment now,
                                   RegionState& state) {
  state.precision = in.GetFlag() ? Precision::kFine : Precision::kCoarse;
  Odds odds = StartingOdds(in.GetFlag());
  Adaptive<ArithmeticDecoder> coder{ArithmeticDecoder(in)};
  RegionModel model(coder, odds, playbook, state.precision, now);
  static constexpr Track kUnknown;
  for (Track& track : state.seats) track = model.Seat(track, kUnknown);
  coder.direction.Finish();
  return in.ok();
}

}  // namespace phalanx
