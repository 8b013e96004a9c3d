#include "viewer/render/particles.h"

#include <algorithm>
#include <glm/geometric.hpp>

#include "viewer/render/noise.h"

namespace phalanx::viewer {
namespace {

using Shape = Particle::Shape;

constexpr float kFullTurn = 6.2831853F;

glm::vec4 Opaque(glm::vec3 colour, float alpha) { return {colour * alpha, alpha}; }
glm::vec4 Glowing(glm::vec3 colour, float strength) { return {colour * strength, strength * 0.3F}; }
glm::vec3 PlaceOf(Vec3 v) { return {ToFloat(v.x), ToFloat(v.y), ToFloat(v.z)}; }

// One particle of an emitter. It respawns in a loop.
struct EmittedParticle {
  EmittedParticle(uint32_t source, uint32_t number, double lives) {
    lives += HashToUnit(source, number);
    age = static_cast<float>(lives - std::floor(lives));
    const uint32_t birth = number + (static_cast<uint32_t>(lives) << 12);
    const float turn = HashToUnit(source, birth, 1) * kFullTurn;
    spot = glm::vec3(std::cos(turn), std::sin(turn), 0) * std::sqrt(HashToUnit(source, birth, 2));
  }
  float Swell() const { return 4 * age * (1 - age); }

  float age;       // From 0 to 1.
  glm::vec3 spot;  // In the unit disc.
};

void AddSmoke(glm::vec3 at, float radius, glm::vec4 colour, glm::vec3 drift, double lives,
              uint32_t source, std::vector<Particle>& out) {
  for (uint32_t i = 0; i < 24; ++i) {
    const EmittedParticle mote(source, i, lives);
    out.emplace_back(Shape::kPuff, at + mote.spot * radius + drift * mote.age,
                     radius * (0.35F + 0.6F * mote.age), colour * mote.Swell());
  }
}

void AddFlames(glm::vec3 at, float radius, float strength, uint32_t count, double seconds,
               uint32_t source, std::vector<Particle>& out) {
  for (uint32_t i = 0; i < count; ++i) {
    const EmittedParticle mote(source, i, seconds * 1.6);
    const glm::vec3 rise(0, 0, mote.age * radius * 3);
    const glm::vec3 colour = glm::mix(glm::vec3(1, 0.75, 0.25), {1, 0.2, 0.02}, mote.age);
    out.emplace_back(Shape::kPuff, at + mote.spot * radius * (0.8F - 0.6F * mote.age) + rise,
                     radius * (0.85F - 0.55F * mote.age),
                     Glowing(colour, mote.Swell() * strength * 0.8F));
  }
}

void AddBlast(const SceneBlast& blast, double seconds, std::vector<Particle>& out) {
  const float age = std::max(static_cast<float>(seconds - blast.began) / SceneBlast::kSeconds, 0.F);
  const float left = std::max(1 - age, 0.F);
  const float spread = 1 - left * left * left * left;
  const float reach = std::min(blast.radius * 0.45F, 30.F);
  const glm::vec3 at = ToGlm(blast.centre);
  const auto source = static_cast<uint32_t>(blast.centre[0] * 64 + blast.centre[1]);
  out.emplace_back(Shape::kPool, at, reach * 0.8F, Opaque({0.05, 0.03, 0.02}, left * 0.8F));
  out.emplace_back(Shape::kPool, at, reach * 1.5F, Glowing({1, 0.55, 0.15}, left * left * left));
  out.emplace_back(Shape::kRing, at, reach * 1.4F * spread, Glowing({1, 0.85, 0.55}, left * left),
                   glm::vec3(0.14, 0, 0));
  for (uint32_t i = 0; i < 60; ++i) {
    const glm::vec3 spot = EmittedParticle(source, i, 0).spot;
    const glm::vec3 way(spot.x, spot.y,
                        (1.1F - glm::length(spot)) * (0.4F + HashToUnit(source, i, 9)));
    if (i < 22) {
      out.emplace_back(Shape::kPuff, at + way * reach * spread + glm::vec3(0, 0, 0.6F + age * 2),
                       reach * (0.15F + 0.3F * spread),
                       Opaque({0.3, 0.26, 0.22}, spread * left * 0.6F));
    } else if (i < 40) {
      out.emplace_back(Shape::kPuff, at + way * reach * spread * 0.55F + glm::vec3(0, 0, 0.9),
                       reach * (0.12F + 0.2F * spread),
                       Glowing(glm::mix(glm::vec3(1, 0.7, 0.25), {1, 0.2, 0.02}, spread * spread),
                               std::max(1 - age * 1.9F, 0.F)));
    } else {
      const glm::vec3 velocity = way * reach * 3.F + glm::vec3(0, 0, 4 - 7 * age);
      out.emplace_back(Shape::kStreak, at + velocity * age, 0.04F, Glowing({1, 0.8, 0.4}, left),
                       velocity * -0.06F);
    }
  }
}

void AddAura(const AgentInstance& agent, double seconds, std::vector<Particle>& out) {
  const glm::vec3 at = ToGlm(agent.position);
  const auto [ice, fire, poison] = agent.elements;
  const auto share = [](uint8_t input) { return static_cast<float>(input) / 255; };
  if (fire > 0) AddFlames(at + glm::vec3(0, 0, 0.9), 0.42F, share(fire), 7, seconds, agent.id, out);
  if (ice > 0) out.emplace_back(Shape::kPool, at, 1.1F, Opaque({0.75, 0.92, 1}, share(ice) * 0.8F));
  for (uint32_t i = 0; i < 5 && poison > 0; ++i) {
    const EmittedParticle mote(agent.id, i, seconds * 0.6);
    out.emplace_back(Shape::kPuff, at + mote.spot * 0.4F + glm::vec3(0, 0, 1.2F + mote.age),
                     0.1F + 0.15F * mote.age,
                     Opaque({0.45, 0.9, 0.15}, share(poison) * mote.Swell() * 0.8F));
  }
}

// Drops fill a box round the camera, and wrap round it as they fall.
void AddFalling(const View& view, float amount, glm::vec3 velocity, bool flakes, double seconds,
                std::vector<Particle>& out) {
  constexpr double kBox = 30;
  const glm::dvec3 corner = glm::dvec3(view.eye() + view.forward() * 16.F) - kBox / 2;
  for (uint32_t i = 0; i < static_cast<uint32_t>(amount * 4000); ++i) {
    const glm::dvec3 start(HashToUnit(i, 1), HashToUnit(i, 2), HashToUnit(i, 3));
    const glm::vec3 at(corner +
                       glm::fract(start + (glm::dvec3(velocity) * seconds - corner) / kBox) * kBox);
    if (flakes) {
      out.emplace_back(Shape::kPuff, at, 0.05F, Opaque({1, 1, 1}, 0.9F));
    } else {
      out.emplace_back(Shape::kStreak, at, 0.006F, Opaque({0.75, 0.8, 0.9}, 0.4F),
                       velocity * -0.04F);
    }
  }
}

}  // namespace

void AddBattleParticles(const Scene& scene, const View& view, std::vector<Particle>& out) {
  for (const ScriptArea& area : scene.pack->areas) {
    if (area.capture == 0_fx) continue;
    const glm::vec2 at = ToGlm(area.at);
    out.emplace_back(Shape::kRing, glm::vec3(at, GroundHeight(*scene.terrain, at)),
                     ToFloat(area.radius), Opaque({1, 0.85, 0.4}, 0.5F), glm::vec3(0.03, 0, 0));
  }
  for (const SceneFigure& figure : scene.figures) {
    for (size_t level = 1; level < kDrawLevels; ++level) {
      for (const AgentInstance& agent : figure.instances[level]) {
        if (agent.elements != std::array<uint8_t, 3>{}) AddAura(agent, scene.seconds, out);
      }
    }
  }
  // Further off than this, an arrow is a fraction of a pixel.
  const float reach = view.focal_length() / 3;
  for (const SceneMissile& missile : scene.missiles) {
    const glm::vec3 at = ToGlm(missile.position);
    const glm::vec3 way = at - view.eye();
    if (glm::dot(way, way) > reach * reach) continue;
    const glm::vec3 velocity = ToGlm(missile.velocity);
    const glm::vec3 back = -velocity / std::max(glm::length(velocity), 0.01F);
    if (missile.fiery) {
      out.emplace_back(Shape::kStreak, at, 0.2F, Glowing({1, 0.35, 0.05}, 1), back * 2.4F);
      out.emplace_back(Shape::kPuff, at, 0.45F, Glowing({1, 0.75, 0.3}, 1.4F));
    } else {
      out.emplace_back(Shape::kArrow, at, 0.022F, glm::vec4(1), back * 0.95F);
    }
  }
  for (const SceneBlast& blast : scene.blasts) AddBlast(blast, scene.seconds, out);
}

void AddTimelineParticles(const Scene& scene, const TimelineFrame& frame, const View& view,
                          std::vector<Particle>& out) {
  const glm::vec3 wind = PlaceOf(WithZ(frame.weather.wind));
  for (const LiveClip<EffectClip>& live : frame.effects) {
    const EffectClip& clip = *live.clip;
    const std::string_view kind = scene.pack->Read(clip.kind);
    const glm::vec3 at = PlaceOf(clip.position);
    const float radius = ToFloat(clip.radius);
    const auto source = static_cast<uint32_t>(clip.position.x.raw ^ clip.position.y.raw);
    const float strength =
        ToFloat(Clamp(Min(live.elapsed * 2, clip.seconds - live.elapsed), 0_fx, 1_fx));
    if (kind == "fire") {
      AddSmoke(at + glm::vec3(0, 0, radius * 2), radius, Opaque({0.12, 0.11, 0.1}, 0.3F),
               wind + glm::vec3(0, 0, radius * 6), scene.seconds / 4, source, out);
      out.emplace_back(Shape::kPuff, at + glm::vec3(0, 0, radius), radius * 4,
                       glm::vec4(0.35, 0.16, 0.03, 0));
      AddFlames(at, radius, 1, 24, scene.seconds, source, out);
    } else if (kind == "smoke") {
      AddSmoke(at, radius, Opaque({0.14, 0.13, 0.13}, 0.5F * strength),
               wind * 2.F + glm::vec3(0, 0, radius * 2.5F), scene.seconds / 6, source, out);
    } else if (kind == "dust") {
      AddSmoke(at + glm::vec3(0, 0, 1), radius, Opaque({0.6, 0.5, 0.38}, 0.14F * strength),
               wind + glm::vec3(0, 0, radius / 4), scene.seconds / 4, source, out);
    } else {
      out.emplace_back(Shape::kPuff, at, radius, Glowing({1, 0.95, 0.8}, strength));
    }
  }
  // Their pace is fixed, as a wind that changes would otherwise jerk them about.
  AddFalling(view, ToFloat(frame.weather.rain), {3, 1, -14}, false, scene.seconds, out);
  AddFalling(view, ToFloat(frame.weather.snow), {0.6, 0.2, -1.4}, true, scene.seconds, out);
}

}  // namespace phalanx::viewer
