#include "stream/visible_agents.h"

#include <algorithm>
#include <tuple>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/vitals.h"
#include "sim/vision/vision.h"

namespace phalanx {
namespace {

uint8_t HealthShare(Fixed health, Fixed full) {
  const int64_t share = (int64_t{health.raw} * Track::kFullHealth + full.raw - 1) / full.raw;
  return static_cast<uint8_t>(std::clamp<int64_t>(share, 0, Track::kFullHealth));
}

RenderTrack RenderTrackOf(const RenderInputs& inputs, uint8_t status, uint32_t row) {
  const auto level = [](uint8_t input) {
    return static_cast<uint8_t>(NearestSteps(input, RenderTrack::kStep));
  };
  const auto& [ice, fire, poison] = inputs.element[row];
  return {{level(inputs.dissolve[row]), level(ice), level(fire), level(poison)},
          (status & status::kTranslucent) != 0};
}

// Quantises the one of an agent's root-motion sources that decides its path.
RootMotionTrack RootMotionOf(const State& state, std::span<const Source> sources) {
  const auto rank = [&](const Source& source) {
    const bool overrides = state.pack().sources[source.def].mode == SourceMode::kOverride;
    return std::tuple(source.phase == SourcePhase::kRunning, overrides, source.priority);
  };
  const Source& source = *std::ranges::max_element(sources, {}, rank);
  if (source.phase != SourcePhase::kRunning) return {};
  // The aim of a force that does not depend on it is left out: it may be a hidden attacker's place.
  const SourceType& type = state.Get<Sources>().TypeOf(source);
  const Vec3 end = type.point != nullptr ? source.span + source.drift + source.pending
                   : type.radial         ? source.aim - source.start
                                         : Vec3{};
  const int32_t steps = NearestSteps(Dot(end.xy(), source.heading).raw,
                                     Fixed::kOne / RootMotionTrack::kReachPerMetre);
  // A short path needs no finer a heading than a yaw has.
  const int32_t grain = std::abs(steps) > 2 * RootMotionTrack::kReachPerMetre ? 1 : 4;
  return {.begun = state.clock().now + -((source.elapsed + Fixed::kOne - 1) / Fixed::kOne),
          .def = source.def,
          .reach = static_cast<int16_t>(std::clamp<int32_t>(steps, -INT16_MAX, INT16_MAX)),
          .heading =
              static_cast<uint8_t>(NearestSteps(AngleOf(source.heading).raw, 256 * grain) * grain)};
}

}  // namespace

std::vector<AgentSample> CollectVisible(const State& state, std::optional<uint8_t> team,
                                        const InterestGrid* interest) {
  const auto& vision = state.Get<Vision>();
  const auto& units = state.pack().units;
  const auto& agents = state.Get<Agents>();
  const auto& bodies = state.Get<Bodies>();
  const auto& vitals = state.Get<Vitals>();
  const auto& animations = state.Get<Animations>();
  const auto& inputs = state.Get<RenderInputs>();
  std::span<const Source> sources = state.Get<Sources>().pool;
  std::span<const MatchedAgent> matched = state.Get<Matching>().pool;
  std::vector<AgentSample> samples;
  samples.reserve(agents.rows());
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    const bool has_sources = !sources.empty() && sources[0].agent == row;
    const std::span<const Source> own = has_sources ? TakeFirstAgent(sources) : sources.first(0);
    const bool matches = !matched.empty() && matched[0].agent == row;
    const PlayingClip clip = matches ? TakeFirstAgent(matched)[0].playing() : PlayingClip{};
    const Vec2 at = bodies.position[row];
    if (interest != nullptr && !interest->Has(at) && (agents.status[row] & status::kHero) == 0)
      continue;
    if (agents.life[row] == Life::kAbsent) continue;
    if (team && agents.team[row] != *team && !vision.Sees(*team, at)) continue;
    samples.push_back({.id = agents.id[row],
                       .position = bodies.position[row],
                       .altitude = bodies.airborne[row] != 0 ? bodies.z[row] : Fixed{},
                       .montage = animations.montage[row],
                       .root_motion = has_sources ? RootMotionOf(state, own) : RootMotionTrack{},
                       .clip = clip,
                       .yaw = bodies.yaw[row],
                       .unit = agents.unit[row].index,
                       .team = agents.team[row],
                       .health = HealthShare(vitals.health[row], units[agents.unit[row]].health),
                       .glow = inputs.glow[row],
                       .render = RenderTrackOf(inputs, agents.status[row], row)});
  }
  return samples;
}

}  // namespace phalanx
