#include "bake/models/standard/actions.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

namespace phalanx::standard {
namespace {

using Settings = std::vector<std::pair<int, glm::dvec3>>;

// A keyframe. Controls that it leaves out keep their values from the guard stance.
struct Key {
  double time;
  Settings settings;
};
using Keys = std::vector<Key>;

Settings operator+(Settings a, const Settings& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Settings Weapon(glm::dvec3 hand, glm::dvec3 aim) { return {{kRightHand, hand}, {kRightAim, aim}}; }
Settings OffHand(glm::dvec3 hand, glm::dvec3 aim) { return {{kLeftHand, hand}, {kLeftAim, aim}}; }
Settings Feet(glm::dvec3 left, glm::dvec3 right) {
  return {{kLeftFoot, left}, {kRightFoot, right}};
}

// Poses the torso, and counter-rotates the head so that it still looks ahead.
Settings Body(double ahead, double up, double lean, double twist = 0) {
  return {{kShift, {ahead, 0, up}},
          {kChestTurn, {0, -lean, twist}},
          {kHeadTurn, {0, lean / 2, -twist * 0.8}},
          {kCapeTurn, {0, std::min(lean, 0.0) * 1.5, 0}}};
}

Settings Horse(glm::dvec3 shift, glm::dvec3 turn, double neck) {
  return {{kHorseShift, shift}, {kHorseTurn, turn}, {kNeckTurn, {0, neck, 0}}};
}

Settings HorseDown(double side) {
  Settings settings = Horse({0, -0.45 * side, -0.78}, {82 * side, 0, 0}, -35);
  for (int leg = 0; leg < 4; ++leg)
    settings.push_back(
        {kHooves + leg,
         {leg % 2 == 0 ? 0.15 : -0.1, 0.3 * side - (leg % 2 == 0 ? 0.17 : -0.17), 0.08}});
  return settings;
}

std::map<std::string_view, Keys> Blows() {
  const Settings lunge = Feet({0.48, 0.14, 0.08}, {-0.12, -0.16, 0.08});
  const Settings overhead = Weapon({-0.02, -0.26, 1.9}, {0, 145, 0});
  const Settings cut_down = Weapon({0.5, -0.02, 1.02}, {0, -32, 15});
  const Settings drawn = Body(0, -0.05, -3, -62) + OffHand({0.68, 0.02, 1.52}, {8, 14, 0});
  return {
      // The siege engines' frames are on the root. A ram's log is on the hips, and a catapult's arm
      // on the cape.
      {"roll", {{0.4, {{kShift, {0.04, 0, 0.02}}}}, {0.8, {}}}},
      {"batter",
       {{0.7, {{kShift, {-0.45, 0, 0.05}}}},
        {0.9, {{kShift, {0.5, 0, 0}}}},
        {1.1, {{kShift, {0.3, 0, 0}}}},
        {1.6, {}}}},
      {"hurl",
       {{0.4, {{kCapeTurn, {0, 8, 0}}}},
        {0.55, {{kCapeTurn, {0, -55, 0}}}},
        {0.7, {{kCapeTurn, {0, -115, 0}}}},
        {1.1, {{kCapeTurn, {0, -100, 0}}}},
        {2, {}}}},
      {"slash_high",
       {{0.24,
         Body(-0.03, -0.04, -10, -30) + overhead + Feet({0.3, 0.14, 0.2}, {-0.12, -0.16, 0.08})},
        {0.4, Body(0.16, -0.14, 18, 20) + Weapon({0.68, -0.1, 1.36}, {0, 10, 8}) + lunge},
        {0.55, Body(0.18, -0.17, 26, 28) + cut_down + lunge},
        {0.9, {}}}},
      {"slash_low",
       {{0.28, Body(-0.04, -0.1, 4, -48) + Weapon({-0.16, -0.56, 1.2}, {90, 10, -125})},
        {0.45, Body(0.14, -0.17, 16, 10) + Weapon({0.62, -0.2, 1.15}, {90, 0, -5}) + lunge},
        {0.62, Body(0.15, -0.16, 16, 48) + Weapon({0.44, 0.26, 1.25}, {90, 12, 70}) + lunge},
        {1, {}}}},
      {"thrust",
       {{0.22, Body(-0.06, -0.08, -2, -36) + Weapon({-0.2, -0.32, 1.2}, {0, 8, 4})},
        {0.35, Body(0.2, -0.16, 18, 30) + Weapon({0.74, -0.12, 1.3}, {0, 2, 4}) + lunge},
        {0.5, Body(0.19, -0.16, 16, 26) + Weapon({0.66, -0.13, 1.28}, {0, 2, 4}) + lunge},
        {0.9, {}}}},
      {"lance",
       {{0.2, Body(0.5, 0, 28, -22) + OffHand({0.66, 0.24, 1.2}, {0, -12, -4}) +
                  Horse({0.1, 0, -0.08}, {0, -4, 0}, -24)},
        {0.42, Body(0.4, 0, 22, -16) + OffHand({0.52, 0.25, 1.18}, {0, -8, -4})},
        {0.7, {}}}},
      {"shoot",
       {{0.35, Body(0, -0.04, 0, -35) + OffHand({0.55, 0.05, 1.42}, {8, 8, 0}) +
                   Weapon({0.33, -0.02, 1.42}, {0, 8, 4})},
        {0.8, drawn + Weapon({0, -0.1, 1.44}, {0, 10, 9})},
        {0.98, drawn + Weapon({-0.03, -0.1, 1.43}, {0, 10, 9})},
        {1.08, drawn + Weapon({-0.26, -0.26, 1.52}, {0, 70, 0})},
        {1.4, {}}}},
      {"cast",
       {{0.5, Body(-0.05, -0.02, -14, -18) + Weapon({0.08, -0.34, 1.8}, {0, 105, 0}) +
                  OffHand({0.12, 0.55, 1.6}, {0, 40, 30})},
        {0.7, Body(0.14, -0.12, 18, 14) + Weapon({0.64, -0.16, 1.42}, {0, 35, 0}) +
                  OffHand({0.5, 0.25, 1.38}, {})},
        {0.88, Body(0.12, -0.11, 15, 12) + Weapon({0.6, -0.17, 1.38}, {0, 40, 0}) +
                   OffHand({0.45, 0.26, 1.3}, {})},
        {1.2, {}}}},
      {"hero_cleave",
       {{0.13, Body(-0.03, -0.1, 0, -58) + Weapon({-0.2, -0.52, 1.45}, {80, 25, -135})},
        {0.25, Body(0.14, -0.17, 16, 8) + Weapon({0.66, -0.16, 1.25}, {90, 0, -5}) + lunge},
        {0.37, Body(0.15, -0.18, 18, 58) + Weapon({0.36, 0.36, 1.15}, {90, -8, 95}) + lunge},
        {0.6, {}}}},
      {"hero_leap",
       {{0.1, Body(0, -0.26, 26) + Weapon({-0.15, -0.36, 1}, {0, 10, -30})},
        {0.35, Body(0, 0, -14) + overhead + Feet({0.25, 0.14, 0.5}, {-0.4, -0.14, 0.36})},
        {0.66, Body(0, 0, -18) + overhead + Feet({0.3, 0.14, 0.34}, {-0.3, -0.14, 0.4})},
        {0.8, Body(0.1, -0.38, 38) + cut_down + lunge},
        {1, {}}}},
      {"hero_stomp",
       {{0.32, Body(-0.03, 0, -12) + overhead + OffHand({0, 0.55, 1.6}, {}) +
                   Feet({0.34, 0.16, 0.62}, {-0.12, -0.16, 0.08})},
        {0.45, Body(0.1, -0.34, 32) + Weapon({0.52, -0.08, 1.3}, {0, -50, 0}) + lunge},
        {0.62, Body(0.1, -0.32, 30) + Weapon({0.52, -0.08, 1.3}, {0, -48, 0}) + lunge},
        {0.9, {}}}},
  };
}

std::map<std::string_view, Keys> Movements() {
  const Settings spread =
      Weapon({0.05, -0.72, 1.5}, {0, 50, -50}) + OffHand({0.05, 0.72, 1.5}, {0, 20, 60});
  const Settings dash = Body(0.1, -0.24, 42) + Weapon({-0.25, -0.4, 1.1}, {0, 10, -160}) +
                        Feet({0.5, 0.12, 0.14}, {-0.55, -0.12, 0.22}) +
                        Settings{{kCapeTurn, {0, -45, 0}}};
  const Settings kneel = Body(0.05, -0.46, 42) + Feet({0.3, 0.14, 0.08}, {-0.42, -0.14, 0.1}) +
                         Horse({0, 0, -0.45}, {0, -10, 0}, -40);
  const auto lying = [](double way) {
    return Settings{{kShift, {0.55 * way, 0, -0.79}},
                    {kHipsTurn, {0, -88 * way, 0}},
                    {kHeadTurn, {0, 0, 40}},
                    {kCapeTurn, {0, 8, 0}},
                    {kLeftFootTurn, {0, -75 * way, 15}},
                    {kRightFootTurn, {0, -75 * way, -15}}} +
           Feet({-0.26 * way, 0.24, 0.12}, {-0.2 * way, -0.16, 0.12}) +
           Weapon({0.08 * way, -0.7, 1.55}, {0, 70, -90}) +
           OffHand({0.05 * way, 0.66, 1.15}, {0, 0, way > 0 ? 170 : 0}) + HorseDown(way);
  };
  const Settings falling = spread + Body(0, 0, -6) + Feet({0.2, 0.16, 0.34}, {-0.16, -0.16, 0.2}) +
                           Horse({}, {0, 8, 0}, 10);
  return {
      {"idle", {{1.2, Body(0, -0.05, 3) + Horse({}, {}, -5)}, {2.4, {}}}},
      {"idle_restless",
       {{0.7,
         {{kShift, {0, 0.04, -0.04}},
          {kHeadTurn, {0, 0, 48}},
          {kChestTurn, {2, 0, 12}},
          {kNeckTurn, {0, -28, 10}}}},
        {1.3,
         {{kShift, {0, 0.04, -0.05}},
          {kHeadTurn, {0, 4, 40}},
          {kNeckTurn, {0, -34, 0}},
          {kHooves, {0.12, 0, 0.22}}}},
        {2.1,
         {{kShift, {0, -0.04, -0.04}},
          {kHeadTurn, {0, 0, -45}},
          {kChestTurn, {-2, 0, -12}},
          {kNeckTurn, {0, 6, -12}}}},
        {3, {}}}},
      {"hover", {{0.8, Body(0, 0.12, 4)}, {1.6, {}}}},
      {"glide",
       {{0, {{kHipsTurn, {0, -50, 0}}, {kHeadTurn, {0, 40, 0}}}},
        {0.4, {{kHipsTurn, {0, -56, 0}}, {kHeadTurn, {0, 44, 0}}, {kShift, {0, 0, 0.06}}}},
        {0.8, {{kHipsTurn, {0, -50, 0}}, {kHeadTurn, {0, 40, 0}}}}}},
      {"fall",
       {{0, falling},
        {0.4, falling + Feet({-0.1, 0.16, 0.2}, {0.22, -0.16, 0.36}) +
                  Weapon({0.1, -0.66, 1.7}, {0, 65, -40})},
        {0.8, falling}}},
      {"appear",
       {{0, kneel},
        {0.25, kneel},
        {0.7, Body(0, -0.02, -8) + Weapon({0.15, -0.36, 1.8}, {0, 85, 0})},
        {1, {}}}},
      {"hit_front",
       {{0.1, Body(-0.12, -0.08, -22, 10) + Settings{{kHeadTurn, {0, 16, 0}}} +
                  Horse({-0.08, 0, -0.03}, {0, 5, 0}, 18)},
        {0.4, {}}}},
      {"hit_side",
       {{0.1,
         {{kShift, {0, -0.1, -0.09}},
          {kChestTurn, {20, 0, -22}},
          {kHeadTurn, {16, 0, 0}},
          {kHorseTurn, {6, 0, 0}}}},
        {0.4, {}}}},
      {"death_back",
       {{0.2, Body(-0.1, -0.05, -26) + spread + Horse({-0.1, 0, 0.05}, {0, 18, 0}, 20)},
        {0.55, spread + Settings{{kShift, {-0.36, 0, -0.4}}, {kHipsTurn, {0, 42, 0}}} +
                   Horse({0, 0.15, -0.3}, {-28, 4, 0}, 0)},
        {0.8, lying(-1)},
        {0.92, lying(-1) + Settings{{kChestTurn, {0, -12, 0}}}},
        {1.2, lying(-1)}}},
      {"death_forward",
       {{0.2, Body(-0.05, -0.1, 28) + Horse({0, 0, -0.1}, {0, -8, 0}, -20)},
        {0.6, kneel + Feet({-0.3, 0.14, 0.1}, {-0.36, -0.14, 0.1})},
        {1.05, lying(1)},
        {1.4, lying(1)}}},
      {"cheer",
       {{0, Body(0, -0.07, 0) + Weapon({0.2, -0.4, 1.55}, {0, 80, -10})},
        {0.3, Body(-0.02, 0, -12) + Weapon({0.1, -0.34, 2.05}, {0, 88, -8}) +
                  OffHand({0.22, 0.42, 1.4}, {0, 25, 35})},
        {0.55, Body(-0.02, 0, -10) + Weapon({0.12, -0.35, 2}, {0, 84, -8}) +
                   OffHand({0.22, 0.42, 1.38}, {0, 25, 35})},
        {0.9, Body(0, -0.07, 0) + Weapon({0.2, -0.4, 1.55}, {0, 80, -10})}}},
      {"hero_dash", {{0.06, dash}, {0.22, dash}, {0.3, {}}}},
      {"hero_vault",
       {{0.15, Body(0, -0.14, 22) + Feet({0.36, 0.12, 0.3}, {-0.3, -0.12, 0.08})},
        {0.4, Body(0, -0.34, 30) + Settings{{kHipsTurn, {-32, 0, 0}}} +
                  OffHand({0.4, 0.3, 0.85}, {}) + Feet({0.4, -0.36, 0.4}, {0.25, -0.56, 0.46})},
        {0.7, Body(0, -0.22, 22) + Feet({0.26, 0.14, 0.08}, {-0.1, -0.16, 0.08})},
        {0.8, {}}}},
  };
}

// Monotone cubic interpolation of the keys: it never overshoots, and slows only where a value
// reverses.
Stance InterpolateKeys(const std::vector<std::pair<double, Stance>>& keys, double time) {
  size_t next = 1;
  while (next + 1 < keys.size() && keys[next].first < time) ++next;
  const double span = keys[next].first - keys[next - 1].first;
  const double t = std::clamp((time - keys[next - 1].first) / span, 0.0, 1.0);
  Stance stance;
  for (int control = 0; control < kControls; ++control) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto value = [&](size_t k) { return keys[k].second[control][axis]; };
      const auto slope = [&](size_t k) {
        return (value(k + 1) - value(k)) / (keys[k + 1].first - keys[k].first);
      };
      const auto tangent = [&](size_t k) {
        const double product = k > 0 && k + 1 < keys.size() ? slope(k - 1) * slope(k) : 0;
        return product > 0 ? 2 * product / (slope(k - 1) + slope(k)) * span : 0;
      };
      stance[control][axis] = glm::mix(value(next - 1), value(next), t * t * (3 - 2 * t)) +
                              t * (t - 1) * ((t - 1) * tangent(next - 1) + t * tangent(next));
    }
  }
  return stance;
}

}  // namespace

Motion Action(std::string_view name, Build build, const Stance& guard) {
  static const auto kActions = [] {
    auto actions = Blows();
    actions.merge(Movements());
    return actions;
  }();
  const Keys& plan = kActions.at(name);
  std::vector<std::pair<double, Stance>> keys;
  if (plan[0].time > 0) keys.emplace_back(0, guard);
  for (const auto& [time, settings] : plan) {
    Stance& stance = keys.emplace_back(time, guard).second;
    for (const auto& [control, value] : settings) stance[control] = value;
  }
  const double seconds = plan.back().time;
  const bool dies = name.starts_with("death");
  return {std::string(name), seconds, [=](double time) {
            Stance stance = InterpolateKeys(keys, time);
            // A rider falls on one side, where arms that are spread would stand straight up.
            if (build == Build::kRider && dies)
              std::copy(&guard[kLeftHand], &guard[kLeftFoot], &stance[kLeftHand]);
            if (build != Build::kFlier) return stance;
            const double life = dies ? 1 - glm::smoothstep(0.1, 0.8, time) : 1;
            const double beats = std::max(1.0, std::round(seconds / 0.4));
            stance[kShift].z += 1.1 * life;
            stance[kWingTurn] = {
                life * (8 + 38 * std::sin(2 * std::numbers::pi * beats * time / seconds)), 0, 0};
            // The wings stay level as the body leans, and lie flat when it does.
            stance[kWingTurn].y = -stance[kHipsTurn].y;
            return stance;
          }};
}

}  // namespace phalanx::standard
