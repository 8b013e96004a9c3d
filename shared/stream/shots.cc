#include "stream/shots.h"

#include <algorithm>
#include <array>

#include "sim/content/limits.h"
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

void WriteShot(Tick now, const Shot& last, const Shot& shot, BitWriter& out) {
  if (out.PutFlag(shot.def != last.def || shot.team != last.team)) {
    out.PutGolomb(shot.def);
    out.PutGolomb(shot.team);
  }
  out.PutGolomb(static_cast<uint32_t>(now - shot.start), 1);
  const Numbers numbers = NumbersOf(shot);
  const Numbers before = NumbersOf(last);
  for (size_t i = 0; i < numbers.size(); ++i)
    out.PutSigned(numbers[i] - before[i], kGolombOrders[i]);
}

bool HasRoom(const BitWriter& out, size_t most_bytes) { return (out.size() + 7) / 8 < most_bytes; }

}  // namespace

std::optional<Vec3> Shot::At(Tick tick, Fixed fraction, TickRate rate, Fixed gravity) const {
  if (tick < start || tick - start >= ticks) return std::nullopt;
  const Fixed flown = Fixed::FromInt(tick - start) + fraction;
  const Fixed left = Fixed::FromInt(ticks) - flown;
  const Fixed rise = gravity / 2 * (flown / rate.per_second) * (left / rate.per_second);
  return Lerp(from, to, flown / static_cast<int32_t>(ticks)) + Vec3{.z = rise};
}

void WriteShots(Tick now, std::span<const Shot>& shots, size_t most_bytes, BitWriter& out) {
  for (Shot last; out.PutFlag(!shots.empty() && HasRoom(out, most_bytes));
       shots = shots.subspan(1)) {
    WriteShot(now, last, shots.front(), out);
    last = shots.front();
  }
}

ShotList::ShotList(Tick now, std::vector<Shot> shots) : now_(now), shots_(std::move(shots)) {
  for (size_t i = 0; i < shots_.size(); ++i) {
    const Shot& shot = shots_[i];
    codes_.Put(0, static_cast<int>(-codes_.size() % 8));
    const size_t start = codes_.size();
    WriteShot(now, i > 0 ? shots_[i - 1] : Shot{}, shot, codes_);
    starts_.push_back(static_cast<uint32_t>(start / 8));
    sizes_.push_back(static_cast<uint32_t>(codes_.size() - start));

    if (i % kBlock == 0) bounds_.emplace_back(shot.from.xy(), shot.from.xy());
    auto& [low, high] = bounds_.back();
    for (const Vec3 end : {shot.from, shot.to}) {
      low = {Min(low.x, end.x), Min(low.y, end.y)};
      high = {Max(high.x, end.x), Max(high.y, end.y)};
    }
  }
}

void ShotList::Choose(const Camera& camera, std::vector<uint32_t>& chosen) const {
  chosen.clear();
  const auto is_near = [&camera](Vec2 point) {
    return Within(point - camera.centre, camera.radius);
  };
  for (size_t first = 0; const auto& [low, high] : bounds_) {
    const size_t last = std::min(first + kBlock, shots_.size());
    if (is_near({Clamp(camera.centre.x, low.x, high.x), Clamp(camera.centre.y, low.y, high.y)})) {
      for (size_t i = first; i < last; ++i) {
        if (is_near(shots_[i].from.xy()) || is_near(shots_[i].to.xy()))
          chosen.push_back(static_cast<uint32_t>(i));
      }
    }
    first = last;
  }
}

void ShotList::Write(std::span<const uint32_t>& chosen, size_t most_bytes, BitWriter& out) const {
  // The code of the list's first shot is against no shot, as a packet's first must be.
  for (uint32_t next = 0; out.PutFlag(!chosen.empty() && HasRoom(out, most_bytes));
       chosen = chosen.subspan(1)) {
    const uint32_t place = chosen.front();
    if (place == next) {
      out.Append({codes_.span().bytes.subspan(starts_[place]), sizes_[place]});
    } else {
      WriteShot(now_, next > 0 ? shots_[next - 1] : Shot{}, shots_[place], out);
    }
    next = place + 1;
  }
}

bool ReadShots(Tick now, BitReader& in, std::vector<Shot>& shots) {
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

std::vector<uint8_t> EncodeShots(Tick now, std::span<const Shot>& shots, size_t most_bytes) {
  BitWriter out;
  out.PutGolomb(now.count, 12);
  WriteShots(now, shots, most_bytes, out);
  return out.bytes();
}

bool DecodeShots(std::span<const uint8_t> bytes, std::vector<Shot>& shots) {
  BitReader in(bytes);
  const Tick now{in.GetGolomb(12)};
  return ReadShots(now, in, shots);
}

}  // namespace phalanx
