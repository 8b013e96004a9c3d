#include "client-sim/audit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"

namespace phalanx {
namespace {

constexpr size_t kTicksKept = 64;
constexpr size_t kEarlyViewsKept = 256;

// One is added so that the squares around the map's edge have keys too.
uint64_t Key(uint8_t team, uint16_t unit, int32_t x, int32_t y) {
  return uint64_t{team} << 48 | uint64_t{unit} << 32 |
         uint64_t{static_cast<uint16_t>(y + 1)} << 16 | static_cast<uint16_t>(x + 1);
}

}  // namespace

void Audit::AddTruth(const World& world) {
  const auto& agents = world.Get<Agents>();
  const auto& bodies = world.Get<Bodies>();
  Truth truth;
  truth.bodies.reserve(agents.rows());
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    if (agents.life[row] == Life::kAbsent) continue;
    const Vec2 at = bodies.position[row];
    truth.bodies.push_back(
        {Key(agents.team[row], agents.unit[row].index, at.x.Whole(), at.y.Whole()), at,
         bodies.yaw[row]});
  }

  const std::scoped_lock lock(mutex_);
  const auto [first, last] = early_views_.equal_range(world.tick());
  for (auto view = first; view != last; ++view) Compare(truth, view->second);
  early_views_.erase(early_views_.begin(), last);
  truths_[world.tick()] = std::move(truth);
  if (truths_.size() > kTicksKept) truths_.erase(truths_.begin());
}

void Audit::AddView(Tick tick, View view) {
  const std::scoped_lock lock(mutex_);
  if (const auto truth = truths_.find(tick); truth != truths_.end()) {
    Compare(truth->second, view);
  } else if (early_views_.size() < kEarlyViewsKept) {
    early_views_.emplace(tick, std::move(view));
  }
}

void Audit::Compare(Truth& truth, const View& view) {
  if (!std::exchange(truth.sorted, true)) std::ranges::sort(truth.bodies, {}, &Body::key);
  for (const SeenAgent& agent : view.agents) {
    const int32_t x = agent.position.x.Whole();
    const int32_t y = agent.position.y.Whole();
    int64_t least = Square(Fixed::Ratio(kMostMillimetres, 1000));
    int32_t turn = Angle::kTurn / 2;
    for (int32_t line = y - 1; line <= y + 1; ++line) {
      const uint64_t last = Key(agent.team, agent.unit, x + 1, line);
      auto body = std::ranges::lower_bound(truth.bodies, Key(agent.team, agent.unit, x - 1, line),
                                           {}, &Body::key);
      for (; body != truth.bodies.end() && body->key <= last; ++body) {
        least = std::min(least, LengthSquared(body->position - agent.position));
        if (Within(body->position - agent.position, kCoarseError))
          turn = std::min(turn, std::abs(TurnBetween(body->yaw, agent.yaw)));
      }
    }
    const auto millimetres =
        static_cast<size_t>(std::ceil(std::sqrt(static_cast<double>(least)) * 1000 / Fixed::kOne));
    ++histogram_[millimetres];
    if (view.fine_radius > 0_fx && Within(agent.position - view.centre, view.fine_radius))
      worst_near_ = std::max(worst_near_, millimetres);
    worst_turn_ = std::max(worst_turn_, turn);
  }
}

double Audit::WorstNearError() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<double>(worst_near_) / 1000;
}

double Audit::WorstYawError() const {
  const std::scoped_lock lock(mutex_);
  return worst_turn_ * 360.0 / Angle::kTurn;
}

uint64_t Audit::samples() const {
  const std::scoped_lock lock(mutex_);
  return std::accumulate(histogram_.begin(), histogram_.end(), uint64_t{0});
}

double Audit::ErrorAt(double share) const {
  const double wanted = share * static_cast<double>(samples());
  const std::scoped_lock lock(mutex_);
  int millimetres = 0;
  for (uint64_t within = histogram_[0]; static_cast<double>(within) < wanted;)
    within += histogram_[++millimetres];
  return millimetres / 1000.0;
}

}  // namespace phalanx
