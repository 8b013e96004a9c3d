#include "sim/nav/corridor.h"

#include "sim/nav/navigation.h"

namespace phalanx {
namespace {

constexpr Fixed kTaper = 0.7_fx;  // Metres of width for each metre along.
constexpr Fixed kBendTolerance = 0.3_fx;

// How far a body can go from `from` along a unit vector, up to `most`, before a wall or much slower
// ground.
Fixed RoomBeside(const WalkGrid& grid, Vec2 from, Vec2 way, Fixed most, uint32_t& work) {
  const Terrain& terrain = grid.terrain();
  const Fixed margin = grid.half_width() + 0.1_fx;
  const auto is_clear = [&](Fixed distance) {
    const Vec2 to = from + way * (distance + margin);
    work += 4;
    return to == terrain.Confine(to) && terrain.IsClear(from, to);
  };
  Fixed room = most;
  if (!is_clear(most)) {
    room = {};
    for (Fixed step = most / 2; step > 0.15_fx; step = step / 2) {
      if (is_clear(room + step)) room += step;
    }
  }
  if (!terrain.is_painted()) return room;
  const uint32_t slowest = grid.WeightOf(terrain.CellAt(from)) * 4 / 3;
  for (Fixed distance; distance < room; distance += terrain.cell_size(), ++work) {
    if (grid.WeightOf(terrain.CellAt(from + way * (distance + terrain.cell_size()))) > slowest)
      return distance;
  }
  return room;
}

// The slopes that a line from one sample may have and still pass near all that have come after it.
struct SlopeRange {
  Fixed low = -1000_fx;
  Fixed high = 1000_fx;

  // False if no such line ends at this sample.
  bool Admit(Fixed rise, Fixed run) {
    run = Max(run, 0.1_fx);
    const Fixed slope = rise / run;
    if (slope < low || slope > high) return false;
    low = Max(low, (rise - kBendTolerance) / run);
    high = Min(high, (rise + kBendTolerance) / run);
    return true;
  }
};

}  // namespace

std::span<const Station> CorridorBuilder::Build(const WalkGrid& grid, std::span<const Vec2> path,
                                                Fixed half_width, uint32_t& work) {
  stations_.clear();
  if (path.size() == 2 && grid.terrain().is_open()) return stations_;
  TakeSamples(grid, path, half_width, work);
  Taper();
  for (auto& [station, left, right, is_corner] : samples_) {
    station.room_left = left;
    station.room_right = right;
    station.half_width = Min(half_width, (left + right) / 2);
    station.shift = Clamp(0_fx, station.half_width - left, right - station.half_width);
  }
  KeepBends();
  if (stations_.size() == 1 && stations_[0].half_width == half_width) stations_.clear();
  stations_.resize(std::min<size_t>(stations_.size(), MemberProgress::kUnplaced - 1));
  return stations_;
}

void CorridorBuilder::TakeSamples(const WalkGrid& grid, std::span<const Vec2> path,
                                  Fixed half_width, uint32_t& work) {
  samples_.clear();
  const Fixed spacing = Max(grid.terrain().cell_size(), 1_fx);
  const auto add = [&](Vec2 at, Vec2 ahead, Fixed remaining, bool is_corner) {
    const Vec2 right = RightOf(ahead);
    Sample sample{.station = {.spine = at, .right = right, .remaining = remaining},
                  .is_corner = is_corner};
    if (half_width > 0_fx) {
      sample.left = RoomBeside(grid, at, -right, half_width * 3, work);
      sample.right = RoomBeside(grid, at, right, half_width * 3, work);
    }
    samples_.push_back(sample);
  };
  // From the end backwards, so that what remains is known.
  Fixed remaining;
  Vec2 onward;
  for (size_t i = path.size() - 1; i > 0; --i) {
    const Ray leg = Split(path[i] - path[i - 1]);
    const Vec2 bisector = Split(leg.direction + onward).direction;
    add(path[i], bisector != Vec2{} ? bisector : leg.direction, remaining, true);
    const int32_t steps = half_width > 0_fx ? leg.length.raw / spacing.raw + 1 : 1;
    for (int32_t step = 1; step < steps; ++step) {
      const Fixed back = Scale(leg.length, step, steps);
      add(path[i] - leg.direction * back, leg.direction, Min(remaining + back, kLongestRoute),
          false);
    }
    remaining = Min(remaining + leg.length, kLongestRoute);
    onward = leg.direction;
  }
  add(path[0], onward, remaining, true);
  std::ranges::reverse(samples_);
}

void CorridorBuilder::Taper() {
  const auto limit = [](const Sample& by, Sample& sample) {
    const Fixed growth = Abs(by.station.remaining - sample.station.remaining) * kTaper;
    sample.left = Min(sample.left, by.left + growth);
    sample.right = Min(sample.right, by.right + growth);
  };
  for (size_t i = 1; i < samples_.size(); ++i) limit(samples_[i - 1], samples_[i]);
  for (size_t i = samples_.size() - 1; i > 0; --i) limit(samples_[i], samples_[i - 1]);
}

// The swinging-door algorithm, on both edges of the band at once.
void CorridorBuilder::KeepBends() {
  size_t kept = 0;
  SlopeRange left;
  SlopeRange right;
  for (size_t i = 1; i < samples_.size(); ++i) {
    const Station& from = samples_[kept].station;
    const Station& to = samples_[i].station;
    const Fixed run = from.remaining - to.remaining;
    const Fixed shift = to.shift - from.shift;
    const Fixed growth = to.half_width - from.half_width;
    const bool straight = left.Admit(shift - growth, run) && right.Admit(shift + growth, run);
    if (!straight && i > kept + 1) --i;
    if (straight && !samples_[i].is_corner) continue;
    kept = i;
    stations_.push_back(samples_[i].station);
    left = right = {};
  }
}

}  // namespace phalanx
