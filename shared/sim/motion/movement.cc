#include "sim/motion/movement.h"

#include <bit>

#include "sim/agents.h"
#include "sim/motion/bodies.h"
#include "sim/motion/contacts.h"
#include "sim/motion/source_pool.h"
#include "sim/nav/terrain.h"
#include "sim/pack/pack.h"
#include "sim/registry.h"
#include "sim/selection.h"

namespace phalanx {
namespace {

constexpr Fixed kFastestPush = 8_fx;  // m/s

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

Vec2 ClampSpeed(Vec2 v, Fixed most) { return {Clamp(v.x, -most, most), Clamp(v.y, -most, most)}; }

class Mover {
 public:
  Mover(const Pack& pack, const Rules& rules, const Terrain& terrain, Clock clock)
      : pack_(pack),
        terrain_(terrain),
        rate_(clock.rate.per_second),
        fall_(Fixed{clock.rate.Share(rules.gravity.raw, clock.now)}),
        longest_push_(kFastestPush / rate_) {}

  // Turns towards the wanted yaw and speeds up towards the wanted velocity.
  void Steer(const Unit& unit, Vec2 wanted, Angle facing, Body& body) const {
    body.yaw = TurnTowards(body.yaw, facing, unit.turn_rate.raw / (360 * rate_));
    if (body.velocity == wanted || body.airborne != 0) return;
    body.velocity += ClampLength(wanted - body.velocity, unit.acceleration / rate_);
  }

  // Takes away the speed at which it would run into others, and returns how far they push it.
  Vec2 Yield(const Unit& unit, const Contact& contact, Body& body) const {
    if ((contact.block_x | contact.block_y) != 0 && body.velocity != Vec2{}) {
      const Ray block = Split(contact.block());
      const Fixed allowed = unit.speed * (1_fx - Min(block.length, 1_fx));
      const Fixed closing = -Dot(body.velocity, block.direction);
      if (closing > allowed) {
        body.velocity =
            ClampSpeed(body.velocity + block.direction * (closing - allowed), kMaxSpeed);
      }
    }
    return ClampLength(contact.push(), longest_push_);
  }

  void Walk(const Unit& unit, Vec2 push, Body& body) const {
    const Vec2 step = body.velocity / rate_ + push;
    Travel(unit, step, body);
    if (body.airborne != 0 || body.climb != 0_fx || !terrain_.is_level()) Fall(step, {}, body);
  }

  [[gnu::noinline]] void Ride(const Unit& unit, Vec2 push, const Sources& types,
                              std::span<Source> sources, Body& body,
                              Outbox<SourceEnded> ended) const {
    const Source* acting = StartSources(types, sources, body);
    std::array<SourceStep, kMaxSourcesPerAgent> steps;
    sources = sources.first(std::min(sources.size(), steps.size()));
    Vec3 added;
    const SourceStep* forced = nullptr;
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i].phase != SourcePhase::kRunning) continue;
      steps[i] = AdvanceSource(pack_, types.TypeOf(sources[i]), body.at(), body.yaw, sources[i]);
      if (&sources[i] == acting) forced = &steps[i];
      if (IsAdditive(sources[i])) added += steps[i].move;
      if (&sources[i] == acting || (acting == nullptr && IsAdditive(sources[i])))
        body.yaw = steps[i].yaw;
    }

    if (forced != nullptr) body.velocity = forced->velocity.xy();
    const Vec2 own = forced != nullptr ? forced->move.xy() : body.velocity / rate_;
    const Vec2 step = ClampSpeed(own + added.xy() + push, kMaxSpeed / rate_);
    Travel(unit, step, body);
    if (forced != nullptr && forced->owns_z) {
      body.climb = forced->velocity.z;
      Settle(body.z + forced->move.z + added.z, body);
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
                             const Body& body) const {
    const Source* acting = nullptr;
    for (Source& source : sources) {
      const auto same_name = [&](const Source& other) { return other.def == source.def; };
      if (source.phase == SourcePhase::kQueued && std::any_of(sources.data(), &source, same_name))
        continue;
      if (source.phase != SourcePhase::kRunning) {
        BeginSource(pack_, types.TypeOf(source), terrain_, body.at(), body.yaw, source);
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
  void Travel(const Unit& unit, Vec2 step, Body& body) const {
    if (step == Vec2{}) return;
    const Vec2 reached = terrain_.Slide(body.at(), step, unit.radius);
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
    Settle(z, body);
  }

  void Settle(Fixed z, Body& body) const {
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
  int32_t rate_;
  Fixed fall_;  // The speed that gravity adds on this tick.
  Fixed longest_push_;
};

void MoveAgents(const Pack& pack, const Rules& rules, const Terrain& terrain, Clock clock,
                AgentRange range, const Agents& agents, Intents& intents, Contacts& contacts,
                Sources& sources, Bodies& bodies, Outbox<SourceEnded> ended) {
  const Mover mover(pack, rules, terrain, clock);
  std::span<Source> riding = sources.pool.In(range);
  std::array<uint8_t, AgentRange::kSize> has_sources{};
  for (const Source& source : riding) has_sources[source.agent - range.first] = 1;
  const Selection stirring(range, [&](uint32_t row) {
    const Contact& contact = contacts.of_agent[row];
    return std::bit_cast<uint64_t>(intents.velocity[row]) |
           std::bit_cast<uint64_t>(bodies.velocity[row]) |
           static_cast<uint32_t>(bodies.climb[row].raw | bodies.airborne[row] |
                                 (bodies.yaw[row].raw ^ intents.yaw[row].raw) |
                                 has_sources[row - range.first] | contact.push_x | contact.push_y);
  });

  for (const uint32_t row : stirring) {
    const std::span<Source> own_sources =
        has_sources[row - range.first] != 0 ? TakeFirstAgent(riding) : riding.first(0);
    if (agents.life[row] == Life::kAbsent) continue;
    const Unit& unit = pack.units[agents.unit[row]];
    const bool rooted = (agents.status[row] & (status::kRooted | status::kBusy)) != 0;
    Body body{bodies.position[row], bodies.velocity[row], bodies.z[row],
              bodies.climb[row],    bodies.yaw[row],      bodies.airborne[row]};
    Vec2 wanted = rooted ? Vec2{} : intents.velocity[row];
    if (intents.haste[row] != 0)
      wanted = ClampSpeed(wanted * Fixed::Ratio(100 + intents.haste[row], 100), kMaxSpeed);
    mover.Steer(unit, wanted, intents.yaw[row], body);
    const Vec2 push = mover.Yield(unit, contacts.of_agent[row], body);
    if (own_sources.empty()) {
      mover.Walk(unit, push, body);
    } else {
      Body rider = body;  // Only this copy's address leaves the loop, so `body` stays in registers.
      mover.Ride(unit, push, sources, own_sources, rider, ended);
      if (rider.yaw != body.yaw) intents.yaw[row] = rider.yaw;  // Or it would turn straight back.
      body = rider;
    }
    bodies.position[row] = body.position;
    bodies.velocity[row] = body.velocity;
    bodies.z[row] = body.z;
    bodies.climb[row] = body.climb;
    bodies.yaw[row] = body.yaw;
    bodies.airborne[row] = body.airborne;
  }
  std::fill_n(&contacts.of_agent[range.first], range.last - range.first, Contact{});
}

}  // namespace

void RegisterMovement(Registry& registry) {
  registry.AddPart<Terrain>(Scope::kHero);
  registry.AddPart<Bodies>(Scope::kHero);
  registry.AddPart<Intents>(Scope::kHero);
  Contacts::Register(registry);
  Sources::Register(registry);
  registry.AddSystem<&MoveAgents>("movement", Step::kMovement, Scope::kHero);
}

}  // namespace phalanx
