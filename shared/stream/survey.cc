#include "stream/survey.h"

#include <algorithm>
#include <tuple>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/vitals.h"
#include "sim/core/match_state.h"
#include "sim/hero_step.h"
#include "sim/vision/vision.h"

namespace phalanx {
namespace {

uint8_t HealthShare(Fixed health, Fixed full) {
  const int64_t share = (int64_t{health.raw} * Track::kFullHealth + full.raw - 1) / full.raw;
  return static_cast<uint8_t>(std::clamp<int64_t>(share, 0, Track::kFullHealth));
}

Looks LooksOf(const RenderInputs& inputs, uint8_t status, uint32_t row) {
  const auto level = [](uint8_t input) {
    return static_cast<uint8_t>(NearestSteps(input, Looks::kStep));
  };
  const auto& [ice, fire, poison] = inputs.element[row];
  return {{level(inputs.dissolve[row]), level(ice), level(fire), level(poison)},
          (status & status::kTranslucent) != 0};
}

// Of an agent's sources, the one that decides its path.
Ride RideOf(const State& state, std::span<const Source> sources) {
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
  const int32_t steps =
      NearestSteps(Dot(end.xy(), source.heading).raw, Fixed::kOne / Ride::kReachPerMetre);
  // A short path needs no finer a heading than a yaw has.
  const int32_t grain = std::abs(steps) > 2 * Ride::kReachPerMetre ? 1 : 4;
  return {.begun = state.clock().now + -((source.elapsed + Fixed::kOne - 1) / Fixed::kOne),
          .def = source.def,
          .reach = static_cast<int16_t>(std::clamp<int32_t>(steps, -INT16_MAX, INT16_MAX)),
          .heading =
              static_cast<uint8_t>(NearestSteps(AngleOf(source.heading).raw, 256 * grain) * grain)};
}

}  // namespace

void WatchedGround::Add(Vec2 centre, Fixed radius) {
  const auto square = [](Fixed at, int64_t offset) {
    return std::clamp<int64_t>((at.raw + offset) >> kShift, 0, kSquares - 1);
  };
  const int64_t reach = int64_t{radius.raw} + kMargin.raw;
  const int64_t west = square(centre.x, -reach);
  const int64_t width = square(centre.x, reach) - west + 1;
  const auto run = ~std::bitset<kSquares>() >> (kSquares - width) << west;
  for (int64_t y = square(centre.y, -reach); y <= square(centre.y, reach); ++y) rows_[y] |= run;
}

std::vector<Sighting> Survey(const State& state, std::optional<uint8_t> team,
                             const WatchedGround* watched) {
  const auto& vision = state.Get<Vision>();
  const auto& units = state.pack().units;
  const auto& agents = state.Get<Agents>();
  const auto& bodies = state.Get<Bodies>();
  const auto& vitals = state.Get<Vitals>();
  const auto& animations = state.Get<Animations>();
  const auto& inputs = state.Get<RenderInputs>();
  std::span<const Source> sources = state.Get<Sources>().pool;
  std::span<const MatchedAgent> matched = state.Get<Matching>().pool;
  std::vector<Sighting> sightings;
  sightings.reserve(agents.rows());
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    const bool rides = !sources.empty() && sources[0].agent == row;
    const std::span<const Source> own = rides ? TakeFirstAgent(sources) : sources.first(0);
    const bool matches = !matched.empty() && matched[0].agent == row;
    const PlayingClip stride = matches ? TakeFirstAgent(matched)[0].playing() : PlayingClip{};
    const Vec2 at = bodies.position[row];
    if (watched != nullptr && !watched->Has(at) && (agents.status[row] & status::kHero) == 0)
      continue;
    if (agents.life[row] == Life::kAbsent) continue;
    if (team && agents.team[row] != *team && !vision.Sees(*team, at)) continue;
    sightings.push_back({.id = agents.id[row],
                         .position = bodies.position[row],
                         .altitude = bodies.airborne[row] != 0 ? bodies.z[row] : Fixed{},
                         .montage = animations.montage[row],
                         .ride = rides ? RideOf(state, own) : Ride{},
                         .stride = stride,
                         .yaw = bodies.yaw[row],
                         .unit = agents.unit[row].index,
                         .team = agents.team[row],
                         .health = HealthShare(vitals.health[row], units[agents.unit[row]].health),
                         .glow = inputs.glow[row],
                         .looks = LooksOf(inputs, agents.status[row], row)});
  }
  return sightings;
}

std::vector<uint8_t> HeroOf(const State& state, uint16_t slot) {
  const AgentId hero = state.Get<Match>().seats[slot].hero;
  if (!hero || state.Get<Agents>().life[hero.index()] == Life::kAbsent) return {};
  return CaptureHero(state, hero.index());
}

std::vector<uint16_t> SquadsOf(const State& state, std::optional<uint16_t> slot,
                               std::optional<uint8_t> team) {
  const auto& squads = state.Get<Squads>().squads;
  std::vector<uint16_t> indices;
  for (uint32_t index = 0; index < squads.rows(); ++index) {
    if ((!slot || squads[index].slot.index == *slot) && (!team || squads[index].team == *team)) {
      indices.push_back(static_cast<uint16_t>(index));
    }
  }
  return indices;
}

std::vector<SquadSummary> SummariseSquads(const State& state, std::optional<uint16_t> slot,
                                          std::optional<uint8_t> team) {
  std::vector<SquadSummary> summaries;
  for (const uint16_t index : SquadsOf(state, slot, team)) {
    const Squad& squad = state.Get<Squads>().squads[index];
    if (squad.alive == 0) continue;
    summaries.push_back(
        {index, squad.unit.index, squad.alive, squad.centre, squad.is_hero, squad.fighting});
  }
  return summaries;
}

}  // namespace phalanx
