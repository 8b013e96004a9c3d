#pragma once

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "stream/camera.h"
#include "stream/stream_receiver.h"
#include "stream/team_view.h"

namespace phalanx {

// A block of agents on a 1 m grid, which a test moves as it likes.
struct Crowd {
  explicit Crowd(uint32_t count, uint32_t columns = 100) {
    for (uint32_t i = 0; i < count; ++i) {
      agents.push_back(
          {.id = AgentId::Make(i, 1),
           .position = {Fixed::FromInt(100 + i % columns), Fixed::FromInt(100 + i / columns)},
           .health = Track::kFullHealth});
    }
    steps.resize(count);
  }

  // Each agent, one time in `contexts`, turns, is hurt, swings or is replaced by another.
  void Jostle(uint32_t contexts) {
    const auto clip = [&] {
      return Fixed::FromRaw(static_cast<int64_t>(random() % 40'000) - 20'000);
    };
    for (size_t i = 0; i < agents.size(); ++i) {
      AgentSample& agent = agents[i];
      if (random() % contexts == 0) steps[i] = {clip(), clip()};
      if (random() % contexts == 0) agent.yaw = Angle::FromRaw(static_cast<uint16_t>(random()));
      if (random() % contexts == 0) agent.health = static_cast<uint8_t>(random() % 64);
      if (random() % contexts == 0) agent.altitude = Fixed::FromInt(random() % 2);
      if (random() % contexts == 0)
        agent.montage = {tick, static_cast<uint16_t>(4096 << random() % 2),
                         static_cast<uint8_t>(10 + random() % 30)};
      if (random() % contexts == 0) agent.render.levels[random() % 4] = random() % 4;
      if (random() % (4 * contexts) == 0)
        agent.root_motion = {
            tick, {3}, static_cast<int16_t>(random() % 200), static_cast<uint8_t>(random())};
      agent.glow = random() % contexts == 0 ? 227 : 0;
      if (random() % (50 * contexts) == 0)
        agent.id = AgentId::Make(agent.id.index(), agent.id.generation() + 1);
    }
  }
  void Advance(int updates = 1) {
    for (size_t i = 0; i < agents.size(); ++i) agents[i].position += steps[i] * updates;
    tick = tick + 3 * updates;
    view.Update(tick, agents, updates);
  }

  // The bounds are the documented ones: 5 cm within 40 m, 25 cm beyond, and 6 degrees.
  void ExpectSeenWithinBounds(const StreamReceiver& receiver, const Camera& camera) const {
    ASSERT_TRUE(receiver.IsCurrent());
    std::vector<bool> seen(agents.size());
    for (const SeenAgent& agent : receiver.Agents()) {
      const AgentId id = view.Resolve(agent.alias);
      ASSERT_TRUE(id) << "alias " << agent.alias << " is a ghost";
      const AgentSample& truth = agents[id.index()];
      seen[id.index()] = true;
      const bool near = Within(truth.position - camera.centre, 40_fx);
      ASSERT_TRUE(Within(agent.position - truth.position, near ? 0.05_fx : 0.25_fx));
      ASSERT_LE(std::abs(TurnBetween(agent.yaw, truth.yaw)) * 360, 6 * Angle::kTurn);
      ASSERT_EQ(agent.health, Fixed::Ratio(truth.health, 63));
      ASSERT_EQ(agent.montage, truth.montage);
      ASSERT_EQ(agent.dissolve, truth.render.levels[0] * 85);
      ASSERT_GE(agent.glow, truth.glow);
      ASSERT_EQ(agent.altitude, truth.altitude);
    }
    for (size_t i = 0; i < seen.size(); ++i) {
      ASSERT_TRUE(seen[i] || !Within(agents[i].position - camera.centre, camera.radius)) << i;
    }
  }

  std::vector<AgentSample> agents;
  std::vector<Vec2> steps;
  Tick tick;
  TrackPredictor predictor;
  TeamView view{predictor};
  std::mt19937_64 random{1};
};

}  // namespace phalanx
