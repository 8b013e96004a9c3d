#include "bake/models/standard/gaits.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace phalanx::standard {
namespace {

using glm::dvec3;
using std::numbers::pi;

// The root's path: forward offset, left offset and yaw at any time, even one outside the clip.
using RootPath = std::function<dvec3(double)>;

dvec3 Yawed(dvec3 v, double yaw) { return glm::dquat(dvec3(0, 0, yaw)) * v; }

double SpeedOn(const RootPath& path, double time) {
  return glm::length(glm::dvec2(path(time + 0.01) - path(time - 0.01))) / 0.02;
}

// Generates a procedural gait along any path. A planted foot stays fixed in the world, at the point
// under the hip in the middle of its stance phase.
struct GaitGenerator {
  // Metres that the body may travel during one stance phase.
  static constexpr double kLongestStance = 0.8;

  Stance guard;
  RootPath path;
  double cycle;                 // Seconds for two steps.
  double first_mid_stance = 0;  // The time of a mid-stance of the left foot.

  double HalfStance(double middle) const {
    return std::min(0.3 * cycle, kLongestStance / 2 / std::max(SpeedOn(path, middle), 0.01));
  }

  dvec3 Plant(double middle, double side) const {
    const dvec3 at = path(middle);
    return at + Yawed({0, 0.12 * side, 0}, at.z);
  }

  void PlaceFoot(int foot, double time, Stance& stance) const {
    const double side = foot == 0 ? 1 : -1;
    const double first = first_mid_stance + foot * cycle / 2;
    const double before = first + std::floor((time - first) / cycle) * cycle;
    const double off = before + HalfStance(before);
    const double down = before + cycle - HalfStance(before + cycle);
    const double swing = std::clamp((time - off) / (down - off), 0.0, 1.0);
    const dvec3 from = Plant(before, side);
    const dvec3 to = Plant(before + cycle, side);
    const double stride = glm::distance(from, to);
    const dvec3 root = stance[kTravel];
    // In a run the foot mostly goes with the body, or it would trail out of the leg's reach.
    const double eased = glm::smoothstep(0.0, 1.0, swing);
    const dvec3 carried = root + glm::mix(from - path(off), to - path(down), eased);
    const double airborne = swing > 0 && swing < 1 ? std::min(stride / 2, 1.0) : 0;
    const dvec3 at = glm::mix(glm::mix(from, to, eased), carried, airborne) - root;
    const double lift = std::sin(pi * std::pow(swing, 0.75)) * std::min(0.1 * stride, 0.36);
    stance[kLeftFoot + foot] = Yawed({at.x, at.y, 0.08 + lift}, -root.z);
    stance[kLeftFootTurn + foot] = {0, -lift * 150 * (1 - swing), glm::degrees(at.z)};
  }

  Stance operator()(double time) const {
    Stance stance = guard;
    stance[kTravel] = path(time);
    PlaceFoot(0, time, stance);
    PlaceFoot(1, time, stance);
    const double speed = SpeedOn(path, time);
    const double effort = std::min(speed / 1.5, 1.0);
    const double running = glm::smoothstep(1.8, 3.0, speed);
    const double beat = std::cos(4 * pi * (time - first_mid_stance) / cycle);
    const double reach = stance[kLeftFoot].x - stance[kRightFoot].x;
    const dvec3 push = (path(time + 0.1) + path(time - 0.1) - 2.0 * path(time)) / 0.01;
    const dvec3 lean = glm::clamp(Yawed({push.x, push.y, 0}, -stance[kTravel].z), -12.0, 12.0);
    // A walker is highest over the foot, and a runner lowest.
    stance[kShift] = {
        0, 0,
        -0.03 - effort * (0.065 + 0.035 * running) + effort * beat * (0.025 - 0.05 * running)};
    stance[kChestTurn] = {-lean.y, -2.6 * speed - lean.x, reach * 14};
    stance[kHeadTurn] = {0, 2 * speed, -reach * 14};
    stance[kCapeTurn] = {0, -speed * (6 + beat), 0};
    stance[kLeftHand] += dvec3(0.02 * speed - 0.13 * reach, 0, 0.04 * running);
    stance[kRightHand] += dvec3(0.02 * speed + 0.24 * reach, 0, 0.04 * running + 0.05 * reach);
    stance[kRightAim].y += reach * 8 - 3 * speed;
    return stance;
  }
};

RootPath Straight(dvec3 velocity) {
  return [=](double time) { return velocity * time; };
}

// The distance covered while a speed of 1 is eased in between two times.
double Ramp(double time, double from, double to) {
  const double u = std::clamp((time - from) / (to - from), 0.0, 1.0);
  return (to - from) * u * u * u * (1 - u / 2) + std::max(time - to, 0.0);
}

}  // namespace

Motion Run(const Stance& guard, double speed) {
  return {"run", 0.8,
          GaitGenerator{guard, Straight({speed, 0, 0}), 0.8,
                        0.1 + GaitGenerator::kLongestStance / 2 / speed}};
}

Motion Gallop(const Stance& guard) {
  static constexpr double kCycle = 0.6;
  static constexpr double kStanceShare = 0.24;  // The stance phase, as a share of the cycle.
  static constexpr double kSweep = 6 * kCycle * kStanceShare;
  return {"gallop", kCycle, [guard](double time) {
            Stance stance = guard;
            const double turn = 2 * pi * time / kCycle;
            for (int leg = 0; leg < 4; ++leg) {
              constexpr std::array kDown = {0.25, 0.37, 0.83, 0.95};
              const double phase = glm::fract(time / kCycle - kDown[leg]);
              const double swing = std::max(0.0, (phase - kStanceShare) / (1 - kStanceShare));
              const double along =
                  swing > 0 ? glm::smoothstep(0.0, 1.0, swing) : 1 - phase / kStanceShare;
              stance[kHooves + leg] = {kSweep * (along - 0.5), 0, 0.34 * std::sin(pi * swing)};
            }
            stance[kHorseShift].z = -0.11 + 0.04 * std::cos(turn - 4.4);
            stance[kHorseTurn].y = 5 * std::cos(turn);
            stance[kNeckTurn].y = -16 + 7 * std::cos(turn - 0.5);
            stance[kChestTurn].y = -14 - 6 * std::cos(turn);
            stance[kHeadTurn].y = 10;
            stance[kCapeTurn].y = -45 + 12 * std::sin(turn);
            stance[kLeftAim].y -= 15;
            return stance;
          }};
}

std::vector<Motion> Locomotion(const Stance& guard, double size) {
  const double walk = 1.5 / size;
  const double sprint = 6 / size;
  std::vector<Motion> motions;
  const auto add = [&](std::string name, double seconds, double cycle, RootPath path) {
    motions.push_back({std::move(name), seconds, GaitGenerator{guard, std::move(path), cycle}});
  };
  add("stand", 1, 1, Straight({0, 0, 0}));
  add("walk", 1, 1, Straight({walk, 0, 0}));
  add("walk_back", 1, 1, Straight({-walk, 0, 0}));
  add("jog", 0.8, 0.8, Straight({3.5 / size, 0, 0}));
  add("sprint", 0.6, 0.6, Straight({sprint, 0, 0}));
  add("start", 1.2, 0.6, [=](double t) { return dvec3(sprint * Ramp(t, 0.1, 0.4), 0, 0); });
  add("stop", 1.5, 0.6, [=](double t) { return dvec3(sprint * (t - Ramp(t, 0.5, 0.8)), 0, 0); });
  for (const auto& [word, sign] : {std::pair("left", 1.0), std::pair("right", -1.0)}) {
    const double side = sign;
    add(std::string("turn_") + word, 1.2, 0.6,
        [=](double t) { return dvec3(0, 0, side * pi / 2 * glm::smoothstep(0.15, 0.65, t)); });
    add(std::string("run_") + word, 0.6, 0.6, [=](double t) {
      constexpr double kRate = 2;  // Radians a second.
      return dvec3(std::sin(kRate * t) * sprint / kRate,
                   side * (1 - std::cos(kRate * t)) * sprint / kRate, side * kRate * t);
    });
    add(std::string("step_") + word, 0.6, 0.6, Straight({0, side * walk, 0}));
    add(std::string("strafe_") + word, 0.4, 0.4, Straight({0, side * 4.5 / size, 0}));
    // A sharp corner at speed.
    add(std::string("cut_") + word, 1.5, 0.6, [=](double t) {
      const double after = Ramp(t, 0.45, 0.75);
      return dvec3(sprint * (t - after), side * sprint * after,
                   side * pi / 2 * glm::smoothstep(0.45, 0.75, t));
    });
  }
  return motions;
}

}  // namespace phalanx::standard
