#include "sim/crowd/contacts.h"

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#include "math/lanewise.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/think_schedule.h"
#include "sim/content/pack.h"
#include "sim/core/registry.h"
#include "sim/core/selection.h"
#include "sim/crowd/contact_kernel.h"
#include "sim/spatial/spatial_index.h"
#include "state/wide.h"

namespace phalanx {
namespace {

// One who stands ignores a smaller push, so that a crowd at rest does not shiver.
constexpr Fixed kLeastPush = 0.02_fx;
constexpr Fixed kScatterPush = 0.15_fx;
constexpr Purpose kParting("part");
constexpr int kStancesWithNoHeading =
    1 << static_cast<int>(Stance::kIdle) | 1 << static_cast<int>(Stance::kShooting);

// Doublings from 256 kg, and a straight line between whole ones.
int32_t LogMassOf(Fixed mass) {
  const int whole = 31 - std::countl_zero(static_cast<uint32_t>(mass.raw));
  return (whole - 25) * kLogMassPerDoubling +
         static_cast<int32_t>(int64_t{mass.raw} * kLogMassPerDoubling >> whole);
}

void BuildRunOfBodies(const Unit& unit, const CrowdManners& manners, AgentRange run,
                      const Agents& agents, const Bodies& bodies, const Intents& intents,
                      Contacts& contacts) {
  const int16_t radius = Narrow(unit.radius);
  const int16_t inverse = Narrow(0.5_fx / unit.radius);
  const int32_t log_mass = LogMassOf(unit.mass);
  const int opens_ranks = manners.ranks_open ? ContactBody::kOpensRanks : 0;
  const int32_t under_way =
      manners.under_way_share > 0_fx ? (unit.speed * manners.under_way_share).raw : INT32_MAX;
  const Vec2* positions = bodies.position.data();
  const Vec2* velocities = bodies.velocity.data();
  const Stance* stances = intents.stance.data();
  const Angle* yaws = intents.yaw.data();
  const uint8_t* teams = agents.team.data();
  ContactBody* out = contacts.bodies.data();
  // Written as pairs of fields, which takes half the shuffles.
  static_assert(offsetof(ContactBody, radius) == 4 && offsetof(ContactBody, log_mass) == 8 &&
                offsetof(ContactBody, ahead_x) == 12);
  using Words = std::array<uint32_t, 4>;
  std::array<Words, AgentRange::kSize> words;
  const auto pair = [](int32_t low, int32_t high) {
    return (static_cast<uint32_t>(low) & UINT16_MAX) | static_cast<uint32_t>(high) << 16;
  };
  for (size_t row = run.first; row < run.last; ++row) {
    const int32_t stance = static_cast<int32_t>(stances[row]);
    const int moving = stance == static_cast<int32_t>(Stance::kMoving) ? ContactBody::kMoving : 0;
    const Bearing ahead = RoughDirection(yaws[row]);
    const int32_t speed = Magnitude(velocities[row].x.raw) + Magnitude(velocities[row].y.raw);
    const int has_heading = (kStancesWithNoHeading >> stance & 1) - 1;
    // One who fights braces itself, and is four times as hard to move.
    const int braced =
        stance == static_cast<int32_t>(Stance::kFighting) ? 2 * kLogMassPerDoubling : 0;
    const int tag = teams[row] | moving | (opens_ranks & ~has_heading) |
                    (speed > under_way ? ContactBody::kUnderWay : 0);
    Words& body = words[row - run.first];
    body[0] = pair(positions[row].x.raw >> 4, positions[row].y.raw >> 4);
    body[1] = pair(radius, inverse);
    body[2] = pair(log_mass + braced, tag);
    body[3] = pair(ahead.x, ahead.y) & has_heading;
  }
  std::memcpy(out + run.first, words.data(), (run.last - run.first) * sizeof(Words));
  for (const uint32_t row :
       Selection(run, [&](size_t at) { return agents.status[at] & status::kSteered; })) {
    if (unit.blocked_by_enemies) {
      out[row].tag |= ContactBody::kEnemiesOnly;
    } else {
      out[row].tag |= ContactBody::kImmovable;
      out[row].log_mass = INT16_MAX;
    }
  }
}

void BuildContactBodies(const Pack& pack, const CrowdManners& manners, AgentRange range,
                        const Agents& agents, const Bodies& bodies, const Intents& intents,
                        Contacts& contacts) {
  Fixed largest;
  ForEachUnitRun(agents, range, [&](AgentRange run, Ref<Unit> unit) {
    largest = Max(largest, pack.units[unit].radius);
    kWidest<&BuildRunOfBodies>(pack.units[unit], manners, run, agents, bodies, intents, contacts);
  });
  contacts.largest_in_range[range.first / AgentRange::kSize] = largest;
}

void FindLargestBody(const State& state, Contacts& contacts) {
  contacts.largest_radius = {};
  for (uint32_t range = 0; range < state.setup().ranges_in_use(); ++range)
    contacts.largest_radius = Max(contacts.largest_radius, contacts.largest_in_range[range]);
}

void FindContacts(const Machine& machine, const CrowdManners& manners, Clock clock,
                  AgentRange range, const SpatialIndex& index, const Agents& agents,
                  const Bodies& all, const Intents& intents, Contacts& contacts) {
  const ContactBody* bodies = contacts.bodies.data();
  Contact* of_agent = contacts.of_agent.data();
  std::fill(of_agent + range.first, of_agent + range.last, Contact{});
  const std::array due = ThinkSchedule(clock).DueRows();
  const Selection awake(range, [&](size_t row) {
    const int stirring =
        static_cast<int>(intents.stance[row] == Stance::kMoving) |
        static_cast<int>((all.velocity[row].x.raw | all.velocity[row].y.raw) != 0) |
        due[row - range.first];
    return stirring & static_cast<int>(agents.life[row] == Life::kAlive) &
           static_cast<int>((agents.status[row] & status::kNoCollision) == 0);
  });
  for (size_t first = 0; first < awake.size(); first += ContactBatch::kMostQueries) {
    const size_t count = std::min<size_t>(awake.size() - first, ContactBatch::kMostQueries);
    const std::span selves(awake.begin() + first, count);
    std::array<ContactSums, ContactBatch::kMostQueries> sums{};
    uint64_t on_the_spot = SumContacts({index.view(),
                                        index.circles(),
                                        contacts.largest_radius + Fixed{kContactMargin * 16},
                                        {static_cast<int16_t>(manners.brush_share.raw / 2),
                                         static_cast<int16_t>(manners.brush_resistance.raw / 2)},
                                        all.position.data(),
                                        bodies,
                                        selves,
                                        sums.data()},
                                       machine.simd);

    for (; on_the_spot != 0; on_the_spot &= on_the_spot - 1) {
      const auto query = static_cast<size_t>(std::countr_zero(on_the_spot));
      const uint32_t roll = clock.dice.Roll(selves[query], kParting);
      const Vec2 push = Direction(Angle::FromRaw(roll)) * kScatterPush;
      sums[query].push_x = static_cast<int16_t>(sums[query].push_x + Narrow(push.x));
      sums[query].push_y = static_cast<int16_t>(sums[query].push_y + Narrow(push.y));
    }
    for (size_t query = 0; clock.rate.per_second > manners.stiffest_rate && query < count;
         ++query) {
      if ((bodies[selves[query]].tag & ContactBody::kMoving) == 0) continue;
      for (int16_t* push : {&sums[query].push_x, &sums[query].push_y})
        *push = static_cast<int16_t>(*push * manners.stiffest_rate / clock.rate.per_second);
    }
    for (size_t query = 0; query < count; ++query) {
      const int tag = bodies[selves[query]].tag;
      if ((tag & ContactBody::kImmovable) != 0) continue;
      const ContactSums sum = sums[query];
      const bool strong = static_cast<uint32_t>(sum.push_x * sum.push_x + sum.push_y * sum.push_y) >
                          Square(kLeastPush) / 256;
      const uint64_t unpushed =
          ((tag & ContactBody::kMoving) | static_cast<int>(strong)) == 0 ? UINT32_MAX : 0;
      of_agent[selves[query]] = std::bit_cast<Contact>(std::bit_cast<uint64_t>(sum) & ~unpushed);
    }
  }
}

}  // namespace

Contacts::Contacts(const Setup& setup)
    : of_agent(setup.agents), bodies(setup.agents), largest_in_range(setup.ranges()) {
  for (const Unit& unit : setup.pack.units) largest_radius = Max(largest_radius, unit.radius);
}

void Contacts::Register(Registry& registry) { registry.AddPart<Contacts>(); }

const SystemFunction kBuildContactBodies = SystemFunction::Of<&BuildContactBodies>();
const SystemFunction kFindLargestBody = SystemFunction::Of<&FindLargestBody>();
const SystemFunction kFindContacts = SystemFunction::Of<kWidest<&FindContacts>>();

}  // namespace phalanx
