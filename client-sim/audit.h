#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "sim/world.h"
#include "stream/stream_receiver.h"

namespace phalanx {

// Measures streamed views against a lockstep client's world. Any thread may call it.
//
// Aliases hide who is who, so an agent's error is its distance to the nearest true agent of its
// team and unit. That is exact while errors are under half the gap between neighbours.
class Audit {
 public:
  // The two sides of a tick may come in either order.
  void AddTruth(const World& world);
  void AddView(Tick tick, std::vector<SeenAgent> agents);

  uint64_t samples() const;
  // The error that this share of the samples is within, in metres, rounded up to a millimetre.
  double ErrorAt(double share) const;

 private:
  // An agent with no counterpart this near counts as this far off.
  static constexpr int kMostMillimetres = 1000;

  struct Body {
    uint64_t key;  // Its team, its unit and its square metre.
    Vec2 position;
  };
  struct Truth {
    std::vector<Body> bodies;
    bool sorted = false;
  };

  void Compare(Truth& truth, const std::vector<SeenAgent>& view);

  mutable std::mutex mutex_;
  std::map<Tick, Truth> truths_;
  std::multimap<Tick, std::vector<SeenAgent>> early_views_;
  std::array<uint64_t, kMostMillimetres + 1> histogram_{};
};

}  // namespace phalanx
