#include "stream/shots.h"

#include <algorithm>
#include <array>

#include "sim/content/limits.h"
#include "stream/bits.h"
#include "stream/track.h"

namespace phalanx {
namespace {

constexpr int32_t kRawPerStep = Fixed::kOne / Shot::kStepsPerMetre;
constexpr int64_t kFurthestStep = int64_t{kMaxMapSize.Whole()} * Shot::kStepsPerMetre;
constexpr uint32_t kLongestFlight = 60 * kMaxTickRate;

// A shot as integers, each coded as its difference from the previous shot's: its start, its
// displacement on the ground, its two heights and its ticks.
using Numbers = std::array<int32_t, 7>;
constexpr std::array<int, 7> kGolombOrders = {4, 4, 5, 5, 0, 0, 3};

Numbers NumbersOf(const Shot& shot) {
  const auto steps = [](Fixed metres) { return NearestSteps(metres.raw, kRawPerStep); };
  return {steps(shot.from.x),
          steps(shot.from.y),
          steps(shot.to.x) - steps(shot.from.x),
          steps(shot.to.y) - steps(shot.from.y),
          steps(shot.from.z),
          steps(shot.to.z),
          static_cast<int32_t>(shot.ticks)};
}

}  // namespace

std::optional<Vec3> Shot::At(Tick tick, Fixed fraction, TickRate rate, Fixed gravity) const {
  if (tick < start || tick - start >= ticks) return std::nullopt;
  const Fixed flown = Fixed::FromInt(tick - start) + fraction;
  const Fixed left = Fixed::FromInt(ticks) - flown;
  const Fixed rise = gravity / 2 * (flown / rate.per_second) * (left / rate.per_second);
  return Lerp(from, to, flown / static_cast<int32_t>(ticks)) + Vec3{.z = rise};
}

std::vector<uint8_t> EncodeShots(Tick now, std::span<const Shot>& shots, size_t most_bytes) {
  BitWriter out;
  out.PutGolomb(now.count, 12);
  Shot last;
  for (; out.PutFlag(!shots.empty() && out.bytes().size() < most_bytes); shots = shots.subspan(1)) {
    const Shot& shot = shots.front();
    if (out.PutFlag(shot.def != last.def || shot.team != last.team)) {
      out.PutGolomb(shot.def);
      out.PutGolomb(shot.team);
    }
    out.PutGolomb(static_cast<uint32_t>(now - shot.start), 1);
    const Numbers numbers = NumbersOf(shot);
    const Numbers before = NumbersOf(last);
    for (size_t i = 0; i < numbers.size(); ++i)
      out.PutSigned(numbers[i] - before[i], kGolombOrders[i]);
    last = shot;
  }
  return out.bytes();
}

bool DecodeShots(std::span<const uint8_t> bytes, std::vector<Shot>& shots) {
  BitReader in(bytes);
  const Tick now{in.GetGolomb(12)};
  Shot shot;
  Numbers numbers = NumbersOf(shot);
  while (in.GetFlag()) {
    if (in.GetFlag()) {
      shot.def = static_cast<uint16_t>(in.GetGolomb());
      shot.team = static_cast<uint8_t>(in.GetGolomb() % kMaxTeams);
    }
    shot.start = now + -int64_t{in.GetGolomb(1)};
    for (size_t i = 0; i < numbers.size(); ++i) {
      const int64_t number = int64_t{numbers[i]} + in.GetSigned(kGolombOrders[i]);
      numbers[i] = static_cast<int32_t>(std::clamp(number, -kFurthestStep, kFurthestStep));
    }
    const auto [x, y, east, north, from_z, to_z, ticks] = numbers;
    const auto metres = [](int32_t steps) { return Fixed{steps * kRawPerStep}; };
    shot.from = {metres(x), metres(y), metres(from_z)};
    shot.to = {metres(x + east), metres(y + north), metres(to_z)};
    shot.ticks = std::clamp<uint32_t>(ticks, 1, kLongestFlight);
    shots.push_back(shot);
  }
  return in.ok();
}

}  // namespace phalanx
