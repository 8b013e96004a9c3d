#include "sim/crowd/movement.h"

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/content/pack.h"
#include "sim/core/registry.h"
#include "sim/core/selection.h"
#include "sim/crowd/contacts.h"
#include "sim/crowd/ground_speed.h"
#include "sim/crowd/steering_pass.h"
#include "sim/nav/terrain.h"
#include "sim/nav/wall_collision.h"
#include "sim/root_motion/source_pool.h"
#include "state/wide.h"

namespace phalanx {
namespace {

// One agent, copied out of its columns for the length of its step.
struct Body {
  Vec2 position;
  Vec2 velocity;
  Fixed z;
  Fixed climb;
  Angle yaw;
  uint8_t airborne;

  Vec3 at() const { return WithZ(position, z); }
};

class Mover {
 public:
  Mover(const Pack& pack, const Rules& rules, const Terrain& terrain, const WallCollision& walls,
        Clock clock)
      : pack_(pack),
        terrain_(terrain),
        walls_(walls),
        rate_(clock.rate.per_second),
        fall_(Fixed{clock.rate.Share(rules.gravity.raw, clock.now)}),
        longest_push_(kFastestPush / rate_) {}

  Vec2 PushOf(const Contact& contact) const { return ClampLength(contact.push(), longest_push_); }

  void Walk(const Unit& unit, Vec2 push, bool steered, Body& body) const {
    const Vec2 step = body.velocity / rate_ + push;
    MoveOnPlane(unit, step, steered || body.airborne != 0, body);
    if (body.airborne != 0 || body.climb != 0_fx || !terrain_.is_level()) Fall(step, {}, body);
  }

  [[gnu::noinline]] void FollowRootMotion(const Unit& unit, Vec2 push, const Sources& types,
                                          std::span<Source> sources, Body& body,
                                          Outbox<SourceEnded> ended) const {
    const std::span<const SourcePoint> points = types.points.Of(sources[0].agent);
    const Source* acting = StartSources(types, sources, points, body);
    std::array<SourceStep, kMaxSourcesPerAgent> steps;
    sources = sources.first(std::min(sources.size(), steps.size()));
    Vec3 added;
    const SourceStep* forced = nullptr;
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i].phase != SourcePhase::kRunning) continue;
      steps[i] =
          AdvanceSource(pack_, types.TypeOf(sources[i]), body.at(), body.yaw, sources[i], points);
      if (&sources[i] == acting) forced = &steps[i];
      if (IsAdditive(sources[i])) added += steps[i].move;
      if (&sources[i] == acting || (acting == nullptr && IsAdditive(sources[i])))
        body.yaw = steps[i].yaw;
    }

    if (forced != nullptr) body.velocity = forced->velocity.xy();
    const Vec2 own = forced != nullptr ? forced->move.xy() : body.velocity / rate_;
    const Vec2 step = ClampSpeed(own + added.xy() + push, kMaxSpeed / rate_);
    MoveOnPlane(unit, step, true, body);
    if (forced != nullptr && forced->owns_z) {
      body.climb = forced->velocity.z;
      SetHeight(body.z + forced->move.z + added.z, body);
    } else {
      Fall(step, added.z, body);
    }

    for (size_t i = 0; i < sources.size(); ++i) {
      Source& source = sources[i];
      if (source.phase != SourcePhase::kRunning) continue;
      // An override that catches up would undo what the additive sources have just done.
      if (!IsAdditive(source)) source.drift += added;
      if (!IsOver(source, steps[i], body)) continue;
      if (IsAdditive(source) || &source == acting) Finish(source, steps[i], body);
      EndSource(source, SourceEnd::kFinished, ended);
    }
  }

 private:
  bool IsAdditive(const Source& source) const {
    return pack_.sources[source.def].mode == SourceMode::kAdditive;
  }

  // Starts those whose turn has come, and returns the override that acts, if there is one.
  const Source* StartSources(const Sources& types, std::span<Source> sources,
                             std::span<const SourcePoint> points, const Body& body) const {
    const Source* acting = nullptr;
    for (Source& source : sources) {
      const auto same_name = [&](const Source& other) { return other.def == source.def; };
      if (source.phase == SourcePhase::kQueued && std::any_of(sources.data(), &source, same_name))
        continue;
      if (source.phase != SourcePhase::kRunning) {
        BeginSource(pack_, types.TypeOf(source), terrain_, body.at(), body.yaw, source, points);
      }
      if (!IsAdditive(source) && (acting == nullptr || source.priority > acting->priority)) {
        acting = &source;
      }
    }
    return acting;
  }

  bool IsOver(const Source& source, const SourceStep& step, const Body& body) const {
    if (!pack_.sources[source.def].until_landing) return step.last;
    return body.airborne == 0 && source.elapsed * 2 > source.duration;
  }

  void Finish(const Source& source, const SourceStep& step, Body& body) const {
    const SourceDef& def = pack_.sources[source.def];
    Vec3 velocity = WithZ(body.velocity, body.climb);
    if (IsAdditive(source)) velocity += step.velocity;
    if (def.finish == FinishMode::kSet) velocity = ToWorld(def.finish_velocity, source.heading);
    if (def.finish == FinishMode::kClamp) {
      velocity =
          WithZ(ClampLength(velocity.xy(), def.finish_speed), Min(velocity.z, def.finish_speed));
    }
    body.velocity = ClampSpeed(velocity.xy(), kMaxSpeed);
    if (!def.ignore_z)
      body.climb = Clamp(velocity.z, body.airborne != 0 ? -kMaxSpeed : 0_fx, kMaxSpeed);
  }

  // Moves on the plane. What a wall stops is taken from the velocity too.
  void MoveOnPlane(const Unit& unit, Vec2 step, bool may_fall, Body& body) const {
    if (step == Vec2{}) return;
    const Vec2 reached = walls_.Slide(terrain_, unit, body.at(), step, may_fall);
    if (reached != body.position + step) [[unlikely]] {
      if (reached.x == body.position.x) body.velocity.x = {};
      if (reached.y == body.position.y) body.velocity.y = {};
    }
    body.position = reached;
  }

  // Keeps to the ground on a slope, and otherwise moves under gravity.
  void Fall(Vec2 step, Fixed lift, Body& body) const {
    if (body.airborne == 0 && body.climb <= 0_fx && lift <= 0_fx) {
      const Fixed ground = terrain_.GroundAt(body.position);
      const Fixed steepest_drop = (Abs(step.x) + Abs(step.y)) * 2 + terrain_.cell_size() / 2;
      if (body.z - ground <= steepest_drop) {
        body.z = ground;
        body.climb = {};
        return;
      }
    }
    const Fixed z = body.z + lift + (body.climb - fall_ / 2) / rate_;
    body.climb = Max(body.climb - fall_, -kMaxSpeed);
    SetHeight(z, body);
  }

  void SetHeight(Fixed z, Body& body) const {
    const Fixed ground = terrain_.GroundAt(body.position);
    body.z = Clamp(z, ground, kMaxHeight);
    if (body.z > ground) {
      body.airborne = static_cast<uint8_t>(std::min(body.airborne + 1, 255));
    } else {
      body.airborne = 0;
      body.climb = {};
    }
  }

  const Pack& pack_;
  const Terrain& terrain_;
  const WallCollision& walls_;
  int32_t rate_;
  Fixed fall_;  // The speed that gravity adds on this tick.
  Fixed longest_push_;
};

void MoveAgents(const Pack& pack, const Rules& rules, const Terrain& terrain,
                const WallCollision& walls, const GroundSpeeds& ground, Clock clock,
                AgentRange range, const Agents& agents, Intents& intents, const Contacts& contacts,
                Sources& sources, Bodies& bodies, Outbox<SourceEnded> ended) {
  const size_t first = range.first;
  FullSteps full_steps;
  for (size_t row = first; row < range.last; ++row)
    full_steps[row - first] = (bodies.climb[row].raw | bodies.airborne[row]) != 0 ? 1 : 0;
  std::span<Source> root_motion = sources.pool.In(range);
  for (const Source& source : root_motion) full_steps[source.agent - first] = 1;
  const SteeringParts parts{terrain, agents, intents, contacts, ground, clock.rate};
  ForEachUnitRun(agents, range, [&](AgentRange run, Ref<Unit> unit) {
    SteerAgents(parts, pack.units[unit], run, bodies, full_steps);
  });

  const Mover mover(pack, rules, terrain, walls, clock);
  for (const uint32_t row : Selection(range, [&](size_t at) { return full_steps[at - first]; })) {
    const bool has_sources = !root_motion.empty() && root_motion[0].agent == row;
    const std::span<Source> own_sources =
        has_sources ? TakeFirstAgent(root_motion) : root_motion.first(0);
    const Vec2 push = mover.PushOf(contacts.of_agent[row]);
    if (agents.life[row] == Life::kAbsent) continue;
    const Unit& unit = pack.units[agents.unit[row]];
    Body body{bodies.position[row], bodies.velocity[row], bodies.z[row],
              bodies.climb[row],    bodies.yaw[row],      bodies.airborne[row]};
    if (own_sources.empty()) {
      mover.Walk(unit, push, (agents.status[row] & status::kSteered) != 0, body);
    } else {
      mover.FollowRootMotion(unit, push, sources, own_sources, body, ended);
      if (body.yaw != bodies.yaw[row]) intents.yaw[row] = body.yaw;  // Or it would turn back.
    }
    bodies.position[row] = body.position;
    bodies.velocity[row] = body.velocity;
    bodies.z[row] = body.z;
    bodies.climb[row] = body.climb;
    bodies.yaw[row] = body.yaw;
    bodies.airborne[row] = body.airborne;
  }
}

}  // namespace

void RegisterMovement(Registry& registry) {
  registry.AddPart<Terrain>(Scope::kHero);
  registry.AddPart<Bodies>(Scope::kHero);
  registry.AddPart<Intents>(Scope::kHero);
  registry.AddPart<GroundSpeeds>();
  Contacts::Register(registry);
  Sources::Register(registry);
}

const SystemFunction kMoveAgents = SystemFunction::Of<kWidest<&MoveAgents>>();

}  // namespace phalanx
