#include "sim/combat/buffs.h"

#include <utility>

#include "sim/agents/bodies.h"
#include "sim/animation/animation.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/damage.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/core/registry.h"
#include "sim/nav/terrain.h"

namespace phalanx {
namespace {

constexpr uint8_t kSetByBuffs = status::kInvulnerable | status::kNoCollision | status::kRooted |
                                status::kTranslucent | status::kBuffed;

void TickBuffs(const Pack& pack, Clock clock, AgentRange range, Buffs& buffs, Vitals& vitals,
               Outbox<Blow> blows, Outbox<Heal> heals) {
  for (Buff& buff : buffs.pool.In(range)) {
    const BuffDef& def = pack.buffs[buff.def];
    if (buff.lent) continue;
    if (def.drain != 0_fx) {
      Fixed& resource = vitals.resource[buff.agent];
      resource = Max(0_fx, resource - Fixed{clock.rate.Share(def.drain.raw, clock.now)});
      if (resource == 0_fx) buff.ends = clock.now;
    }
    if ((def.damage.raw | def.heal.raw) == 0) continue;
    // Periods are counted from the buff's start, so they need not be a whole number of ticks. Half
    // a tick of slack keeps the last period of a 0.3 s buff with 0.1 s periods, as neither is an
    // exact Fixed.
    const int64_t time = (clock.now - buff.began) * Fixed::kOne + Fixed::kOne / 2;
    const int64_t period = clock.rate.SubTicks(def.period);
    for (int64_t doses = time / period - (time - Fixed::kOne) / period; doses > 0; --doses) {
      if (def.damage != 0_fx)
        blows.Post({buff.by, buff.agent, def.damage * buff.stacks, Delivery::kDose});
      if (def.heal != 0_fx) heals.Post({buff.agent, def.heal * buff.stacks});
    }
  }
}

void SuspendMatching(const Pack& pack, Clock clock, const Agents& agents, const Buffs& buffs,
                     Matching& matching) {
  for (const MatchedAgent& matched : matching.pool) {
    if ((agents.status[matched.agent] & status::kBuffed) == 0) continue;
    for (const Buff& buff : buffs.pool.Of(matched.agent)) {
      if (!buff.lent && pack.buffs[buff.def].suspends_matching)
        matching.Suspend(matched.agent, clock.now + 1);
    }
  }
}

// Moves attached agents to their hosts. It runs after movement, so both move on the same tick.
void FollowHosts(const Agents& agents, const Buffs& buffs, Bodies& bodies, Intents& intents) {
  for (const Buff& buff : buffs.pool) {
    if (!agents.IsAlive(buff.host)) continue;
    const uint32_t host = buff.host.index();
    bodies.position[buff.agent] = bodies.position[host];
    bodies.z[buff.agent] = bodies.z[host];
    bodies.yaw[buff.agent] = intents.yaw[buff.agent] = bodies.yaw[host];
    bodies.velocity[buff.agent] = {};
    bodies.climb[buff.agent] = {};
    bodies.airborne[buff.agent] = bodies.airborne[host];
  }
}

// When either half of an attachment ends, so does the other.
void BreakAttachments(Clock clock, const Agents& agents, Buffs& buffs) {
  for (Buff& buff : buffs.pool) {
    if (!buff.host) continue;
    if (agents.IsAlive(buff.host) && agents.IsAlive(buff.agent) && buff.ends > clock.now) continue;
    buff.ends = clock.now;
    for (Buff& other : buffs.pool.Of(buff.host.index())) {
      if (other.lent) other.ends = clock.now;
    }
  }
}

class BuffUpdater {
 public:
  explicit BuffUpdater(State& state)
      : state_(state),
        pack_(state.pack()),
        clock_(state.clock()),
        agents_(state.Get<Agents>()),
        intents_(state.Get<Intents>()),
        inputs_(state.Get<RenderInputs>()),
        buffs_(state.Get<Buffs>()) {}

  void Request(const BuffRequest& request) {
    if (!agents_.IsAlive(request.agent)) return;
    const BuffDef& def = pack_.buffs[request.def];
    Buff buff{
        .agent = request.agent,
        .by = request.by,
        .began = clock_.now,
        .ends = request.lasting ? Tick::Never() : clock_.now + clock_.rate.Period(def.duration),
        .def = request.def,
        .added = true};
    if (!def.attach) return buffs_.pool.Stage(buff);

    // Nobody is in two attachments, so none can form a chain, let alone a loop.
    const uint32_t host = request.host.index();
    const auto is_free = [&](uint32_t row) {
      return !buffs_.IsAttached(row) && buffs_.pool.Of(row).size() < kMaxBuffsPerAgent;
    };
    if (!agents_.IsAlive(request.host) || host == request.agent || !is_free(host) ||
        !is_free(request.agent))
      return;
    Buff loan = buff;
    loan.agent = host;
    loan.by = AuthorOf(agents_, request.agent);
    loan.lent = true;
    buff.host = request.host;
    buffs_.pool.Insert(loan);
    buffs_.pool.Insert(buff);
  }

  // Merges an agent's new buffs into its old ones, ends those that are over, and updates the rest
  // of its state to match.
  void MergeAndExpire(std::span<Buff> own) {
    const uint32_t row = own[0].agent;
    bool changed = false;
    for (size_t i = 0; i < own.size(); ++i) {
      Buff& buff = own[i];
      if (std::exchange(buff.added, false)) {
        Admit(own.first(i), buff);
        changed = true;
      }
      if (!agents_.IsAlive(row)) buff.ends = clock_.now;
      if (IsLive(buff)) continue;
      changed = true;
      if (buff.was && agents_.IsAlive(row)) Transform(row, buff.was);
    }
    if (changed) Refresh(row, own);
  }

  bool IsLive(const Buff& buff) const { return buff.ends > clock_.now; }

 private:
  void Admit(std::span<Buff> earlier, Buff& added) {
    const BuffDef& def = pack_.buffs[added.def];
    uint32_t live = 0;
    Buff* transformation = nullptr;
    for (Buff& other : earlier) {
      if (!IsLive(other)) continue;
      ++live;
      if (other.was) transformation = &other;
      if (other.def != added.def || def.attach) continue;
      if (added.ends == Tick::Never() || other.ends == Tick::Never()) {
        other.ends = Tick::Never();
      } else if (def.stacking == Stacking::kExtend) {
        other.ends = std::min(other.ends + (added.ends - clock_.now), clock_.After(30000_fx));
      } else if (def.stacking != Stacking::kIgnore) {
        other.ends = added.ends;
        other.by = added.by;
      }
      if (def.stacking == Stacking::kStack && other.stacks < def.max_stacks) ++other.stacks;
      added.ends = {};
      return;
    }
    const bool blocked = transformation != nullptr &&
                         (!state_.rules().chains_transformations || transformation->host);
    if ((live >= kMaxBuffsPerAgent || (def.becomes && blocked)) && !def.attach) {
      added.ends = {};
    } else if (def.becomes && !added.lent && !blocked) {
      added.was = agents_.unit[added.agent];
      // An upgrade stays, so its bearer turns back into the upgraded unit.
      if (transformation != nullptr && transformation->ends != Tick::Never()) {
        added.was = std::exchange(transformation->was, {});
        transformation->ends = clock_.now;
      }
      Transform(added.agent, def.becomes);
    }
  }

  // The agent starts afresh as the other unit, with the same share of its health.
  void Transform(uint32_t row, Ref<Unit> unit) {
    Vitals& vitals = state_.Get<Vitals>();
    Animations& animations = state_.Get<Animations>();
    Bodies& bodies = state_.Get<Bodies>();
    const Fixed full = pack_.units[agents_.unit[row]].health;
    const Fixed health =
        Scale(pack_.units[unit].health, Min(vitals.health[row], full).raw, full.raw);
    const Fixed resource = vitals.resource[row];
    Skills& skills = state_.Get<Skills>();
    const bool keeps_skill =
        state_.rules().chains_transformations && skills.cast[row].skill &&
        pack_.units[unit].animations == pack_.units[agents_.unit[row]].animations;
    const Montage montage = animations.montage[row];
    const Transition transition = animations.transition[row];
    const Tick due = animations.due[row];
    agents_.unit[row] = unit;
    if (!keeps_skill) skills.Cancel(row, agents_);
    animations.montage[row] = {};
    animations.transition[row] = {};
    if (!keeps_skill) intents_.Stand(row, bodies.yaw[row], Stance::kIdle);
    bodies.position[row] =
        state_.Get<Terrain>().NearestFree(bodies.position[row], pack_.units[unit].radius);
    state_.Initialise({row, row + 1});
    vitals.health[row] = Max(health, {1});
    vitals.resource[row] = resource;
    if (!keeps_skill) return;
    animations.montage[row] = montage;
    animations.transition[row] = transition;
    animations.due[row] = due;
    animations.locomotion.unsettled[row] = 1;
  }

  void Refresh(uint32_t row, std::span<const Buff> own) {
    int flags = 0;
    int haste = 0;
    RenderInputs::Elements elements{};
    for (const Buff& buff : own) {
      if (!IsLive(buff)) continue;
      flags |= status::kBuffed;
      if (buff.lent) continue;
      const BuffDef& def = pack_.buffs[buff.def];
      flags |= (def.invulnerable ? status::kInvulnerable : 0) |
               (def.no_collision ? status::kNoCollision : 0) | (def.rooted ? status::kRooted : 0) |
               (def.translucent ? status::kTranslucent : 0);
      haste += def.haste * buff.stacks;
      if (def.element != Element::kNone) elements[static_cast<size_t>(def.element)] = 255;
    }
    agents_.status[row] = static_cast<uint8_t>((agents_.status[row] & ~kSetByBuffs) | flags);
    intents_.haste[row] = static_cast<int8_t>(std::clamp(haste, -100, 100));
    inputs_.element_target[row] = elements;
  }

  State& state_;
  const Pack& pack_;
  Clock clock_;
  Agents& agents_;
  Intents& intents_;
  RenderInputs& inputs_;
  Buffs& buffs_;
};

// It takes the whole State, as a buff that transforms its bearer runs every spawn system.
void UpdateBuffs(State& state, Events<BuffRequest>& requests, Buffs& buffs) {
  BuffUpdater updater(state);
  requests.Drain([&](const BuffRequest& request) { updater.Request(request); });
  buffs.pool.Commit();
  for (std::span<Buff> rest = buffs.pool; !rest.empty();)
    updater.MergeAndExpire(TakeFirstAgent(rest));
  buffs.pool.RemoveIf([&](const Buff& buff) { return !updater.IsLive(buff); });
}

}  // namespace

Fixed Buffs::BonusOf(const Pack& pack, uint32_t agent, Attribute attribute) const {
  int64_t raw = 0;
  for (const Buff& buff : pool.Of(agent)) {
    const BuffDef& def = pack.buffs[buff.def];
    raw += buff.lent ? (pack.units[buff.by.unit].attributes[attribute] * def.lend).raw
                     : int64_t{def.attributes[attribute].raw} * buff.stacks;
  }
  return Fixed::FromRaw(std::clamp<int64_t>(raw, (-10000_fx).raw, (10000_fx).raw));
}

const Buff* Buffs::Find(uint32_t agent, Ref<BuffDef> def) const {
  for (const Buff& buff : pool.Of(agent)) {
    if (buff.def == def && !buff.lent) return &buff;
  }
  return nullptr;
}

bool Buffs::IsAttached(uint32_t agent) const {
  const std::span<const Buff> own = pool.Of(agent);
  return std::any_of(own.begin(), own.end(),
                     [](const Buff& buff) { return buff.lent || buff.host; });
}

void Buffs::Declare(ColumnList& columns) {
  columns.Add("buff", pool, Rows::kPool, Audience::kOwner);
}

void Buffs::Register(Registry& registry) {
  registry.AddPart<Buffs>(Scope::kHero);
  registry.AddEvent<BuffRequest>();
}

const SystemFunction kTickBuffs = SystemFunction::Of<&TickBuffs>();
const SystemFunction kSuspendMatching = SystemFunction::Of<&SuspendMatching>();
const SystemFunction kFollowHosts = SystemFunction::Of<&FollowHosts>();
const SystemFunction kBreakAttachments = SystemFunction::Of<&BreakAttachments>();
const SystemFunction kUpdateBuffs = SystemFunction::Of<&UpdateBuffs>();

}  // namespace phalanx
