#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "sim/world.h"
#include "stream/stream_receiver.h"

namespace phalanx {

// Measures the error of streamed views against a lockstep client's world. Thread-safe.
//
// A stream names agents by alias, so they cannot be matched by id. An agent's error is therefore
// its distance to the nearest true agent of its team and unit. That is exact while errors are under
// half the gap between neighbours.
class Audit {
 public:
  struct View {
    std::vector<SeenAgent> agents;
    // The circle in which the server has been asked for fine precision.
    Vec2 centre;
    Fixed fine_radius;
  };

  // A tick's true state and its views may be added in either order.
  void AddTruth(const World& world);
  void AddView(Tick tick, View view);

  uint64_t samples() const;
  // The error that this share of the samples is within, in metres, rounded up to a millimetre.
  double ErrorAt(double share) const;
  double WorstNearError() const;
  // In degrees. Where bodies overlap, the best match within the bound on position counts.
  double WorstYawError() const;

 private:
  // An agent with no counterpart this near counts as this far off.
  static constexpr int kMostMillimetres = 1000;

  struct Body {
    uint64_t key;  // Its team, its unit and its square metre.
    Vec2 position;
    Angle yaw;
  };
  struct Truth {
    std::vector<Body> bodies;
    bool sorted = false;
  };

  void Compare(Truth& truth, const View& view);

  mutable std::mutex mutex_;
  std::map<Tick, Truth> truths_;
  std::multimap<Tick, View> early_views_;
  std::array<uint64_t, kMostMillimetres + 1> histogram_{};
  size_t worst_near_ = 0;
  int32_t worst_turn_ = 0;
};

}  // namespace phalanx
