#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/content/pack.h"
#include "sim/core/registry.h"
#include "sim/core/standard_commands.h"
#include "sim/world.h"

namespace phalanx {

using Files = std::map<std::string, std::string>;

const Registry& TestRegistry();

// Bakes a scenario's text over the standard content, with other files beside it. Throws the errors.
Pack Bake(const std::string& scenario, const Files& files = {},
          const Registry& registry = TestRegistry());

// What the baker says of a scenario; empty if it bakes.
std::string BakeErrors(const std::string& scenario, const Files& files = {});

// One of the standard scenarios, scaled if `agents` is not zero.
Pack BakeStandard(const std::string& name, uint32_t agents,
                  const std::vector<std::string>& overrides = {});

// An [[army]] entry. `more` is further keys, a line each.
std::string ArmyOf(const std::string& team, const std::string& unit, int count, double x, double y,
                   const std::string& more = "");

// A Moving AI map, with its rows from the north.
std::string GridOf(const std::vector<std::string>& rows);

// A file of the third-party test data; empty where that is absent.
std::string DataFile(const std::string& name);

inline double Real(Fixed f) { return f.raw / 65536.0; }
inline Fixed Metres(double real) { return Fixed::FromRaw(std::llround(real * 65536)); }
inline Vec2 Point(double x, double y) { return {Metres(x), Metres(y)}; }
inline Vec3 Point(double x, double y, double z) { return {Metres(x), Metres(y), Metres(z)}; }
inline double Distance(Vec2 a, Vec2 b) { return std::hypot(Real(a.x - b.x), Real(a.y - b.y)); }
inline double Distance(Vec3 a, Vec3 b) {
  return std::hypot(Distance(a.xy(), b.xy()), Real(a.z - b.z));
}

void PrintTo(Fixed value, std::ostream* out);
void PrintTo(Vec2 value, std::ostream* out);
void PrintTo(Vec3 value, std::ostream* out);

// A world that a test may reach into.
class Battle : public World {
 public:
  explicit Battle(const Pack& pack, uint64_t seed = 1, Machine machine = {},
                  const Registry& registry = TestRegistry())
      : World(std::make_shared<Pack>(pack), registry, seed, machine) {}
  explicit Battle(const std::string& scenario, const Files& files = {})
      : Battle(Bake(scenario, files)) {}

  template <class Part>
  Part& Edit() {
    return mutable_state().Get<Part>();
  }

  // Makes one tick with a command, which must be accepted.
  void Do(const Command& command);

  void Run(double seconds);

  // Returns the seconds that it took, or infinity if `done` was still false after `most`.
  double RunUntil(const auto& done, double most) {
    const int rate = pack().rate().per_second;
    for (int ticks = 0; ticks <= most * rate; ++ticks, Advance()) {
      if (done()) return static_cast<double>(ticks) / rate;
    }
    return INFINITY;
  }

  template <class Event>
  std::vector<Event> EventsOf() const {
    std::vector<Event> events;
    Get<Events<Event>>().ForEach([&](const Event& event) { events.push_back(event); });
    return events;
  }

  // Saves and restores, so that a test can show that nothing is lost by it.
  void Reload();

  uint32_t rows() const { return Get<Agents>().rows(); }
  AgentId IdOf(uint32_t row) const { return Get<Agents>().id[row]; }
  bool IsAlive(uint32_t row) const { return Get<Agents>().IsAlive(row); }
  Vec3 At(uint32_t row) const { return Get<Bodies>().At(row); }
  double HealthOf(uint32_t row) const;
  double YawOf(uint32_t row) const { return Real(Get<Bodies>().yaw[row].Degrees()); }
};

}  // namespace phalanx
