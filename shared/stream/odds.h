#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "stream/arithmetic_coder.h"

namespace phalanx {

// A number is its length in bits, in unary, then those bits, then its sign if it has one.
struct NumberOdds {
  std::array<Chance, 7> longer;
  std::array<Chance, 3> top_bit;  // The one under the leading 1, for lengths of 2, 3 and 4.
  Chance negative;
};

// The chances of every question that a region's code answers. An index is a context: something that
// both ends know already and that changes the odds. region_model.h says what each is.
// NOLINTBEGIN(modernize-avoid-c-arrays): nested std::array would bury the shapes.
struct Odds {
  Chance leaves[3];
  Chance arrives[3];
  Chance newcomer[8];
  NumberOdds alias, placement, age, montage_age[4], rare;

  Chance montage[5][22];
  Chance category[5][8];
  Chance same_pick[4], same_rate;
  Chance struck[4][6];
  Chance health[4][2];
  NumberOdds damage[2];

  Chance yaw[3][2][3][2];
  Chance whole_spin;
  NumberOdds turn[4];

  Chance ride[3][4], has_ride[3], same_source, fine_heading[2];
  NumberOdds lead, heading, reach;

  Chance motion[2][4][2][3][2];
  Chance moving[2][3][2];
  Chance guess[2][2][2];
  NumberOdds velocity[2][3][2];
  NumberOdds anchor[2][3];

  Chance looks[4];
  Chance level[2][2], rises[2], translucent[2];
  Chance altitude[2][2];
  NumberOdds climb;

  Chance pace, same_run;
  NumberOdds run, run_step, run_rate;
};
// NOLINTEND(modernize-avoid-c-arrays)

inline constexpr size_t kOddsCount = sizeof(Odds) / sizeof(Chance);

// Where the odds start in each region, in 256ths: first for a delta across one update, then for one
// across several. They are part of the protocol. bench/stream counts them in the standard battles.
extern const std::array<std::array<uint8_t, kOddsCount>, 2> kStartingOdds;

}  // namespace phalanx
