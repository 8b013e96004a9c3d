#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "stream/arithmetic_coder.h"
#include "stream/track.h"

namespace phalanx {

// The contexts for an integer, which is binarised as in Elias gamma coding: its bit length in
// unary, then its bits below the leading 1, then its sign if it has one.
struct NumberContexts {
  std::array<Probability, 7> longer;
  std::array<Probability, 3> top_bit;  // The one under the leading 1, for lengths of 2, 3 and 4.
  Probability negative;
};

// The probability of every binary decision in a region's delta. The array indices select a context:
// something that both ends already know and that predicts the bit. region_model.h shows each use.
// NOLINTBEGIN(modernize-avoid-c-arrays): nested std::array would bury the shapes.
struct ContextModel {
  Probability leaves[3];
  Probability arrives[3];
  Probability newcomer[8];
  NumberContexts alias, placement, age, montage_age[4], rare;

  Probability montage[5][22];
  Probability category[5][8];
  Probability same_pick[4], same_rate;
  Probability struck[4][6];
  Probability health[4][2];
  NumberContexts damage[2];

  Probability yaw[3][2][3][2];
  Probability whole_spin;
  NumberContexts turn[4];

  Probability root_motion[3][4], has_root_motion[3], same_source, fine_heading[2];
  NumberContexts lead, heading, reach;

  Probability motion[2][4][2][3][2];
  Probability moving[2][3][2];
  Probability guess[2][2][2];
  NumberContexts velocity[2][3][2];
  NumberContexts anchor[2][3];

  Probability render[4];
  Probability level[2][2], rises[2], translucent[2];
  Probability altitude[2][2];
  NumberContexts climb;

  Probability pose, same_run;
  NumberContexts run, run_step, run_rate;
};

// Protocol 2 first codes whether a track has changed at all. The later flags then depend on whether
// an earlier one has accounted for that change.
struct ChainContexts {
  ContextModel fields;
  Probability changed[40][4][2][2];
  Probability first_yaw[3][2][3][2];
  Probability first_motion[2][3][2];
};
// NOLINTEND(modernize-avoid-c-arrays)

inline constexpr size_t kContextCount = sizeof(ContextModel) / sizeof(Probability);
inline constexpr size_t kChainContextCount = sizeof(ChainContexts) / sizeof(Probability);

// The probabilities with which each region's delta starts under protocol 1, in 256ths: one table
// for a delta across one update, and one for a delta across several. They are as release 1.0
// trained them.
extern const std::array<std::array<uint8_t, kContextCount>, 2> kInitialProbabilities;

// The same for protocol 2: for coarse deltas, fine deltas and keyframes. They are part of the
// protocol. bench/stream trains them on the standard battles.
extern const std::array<std::array<uint8_t, kChainContextCount>, 3> kChainProbabilities;

constexpr size_t ChainTableOf(bool is_keyframe, Precision precision) {
  return is_keyframe ? 2 : static_cast<size_t>(precision);
}

}  // namespace phalanx
