#include "sim/crowd/contacts.h"

#include <array>
#include <bit>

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

constexpr int16_t Narrow(Fixed metres) { return static_cast<int16_t>(metres.raw >> 4); }

// The contact bodies, as the kernel reads them.
struct Crowd {
  // In the order of the index.
  std::vector<ContactSpot> spots;
  std::vector<ContactReach> reaches;
  std::vector<ContactBody> bodies;

  explicit Crowd(const Setup& setup)
      : spots(setup.agents + ContactBatch::kLanes), reaches(spots.size()), bodies(spots.size()) {}
};

// Doublings from 256 kg, and a straight line between whole ones.
int32_t LogMassOf(Fixed mass) {
  const int whole = 31 - std::countl_zero(static_cast<uint32_t>(mass.raw));
  return (whole - 25) * kLogMassPerDoubling +
         static_cast<int32_t>(int64_t{mass.raw} * kLogMassPerDoubling >> whole);
}

// Builds the contact bodies in row order, which vectorises, before they are gathered into cell
// order.
PHALANX_WIDE void BuildContactBodies(const Pack& pack, const CrowdManners& manners, Clock clock,
                                     AgentRange range, const Agents& agents, const Bodies& bodies,
                                     const Intents& intents, Contacts& contacts) {
  const std::array due = ThinkSchedule(clock).DueRows();
  ForEachUnitRun(agents, range, [&](AgentRange run, Ref<Unit> ref) {
    const Unit& unit = pack.units[ref];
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
    ContactBody* __restrict out = contacts.bodies.data();
    for (size_t row = run.first; row < run.last; ++row) {
      const int moving = stances[row] == Stance::kMoving ? ContactBody::kMoving : 0;
      const int stirring =
          moving | velocities[row].x.raw | velocities[row].y.raw | due[row - range.first];
      const Bearing ahead = RoughDirection(yaws[row]);
      const int32_t speed = Magnitude(velocities[row].x.raw) + Magnitude(velocities[row].y.raw);
      const int has_heading =
          ((stances[row] == Stance::kIdle) | (stances[row] == Stance::kShooting)) ? 0 : -1;
      out[row].spot.x = Narrow(positions[row].x);
      out[row].spot.y = Narrow(positions[row].y);
      out[row].radius = radius;
      out[row].inverse = inverse;
      // One who fights braces itself, and is four times as hard to move.
      out[row].log_mass = static_cast<int16_t>(
          log_mass + (stances[row] == Stance::kFighting ? 2 * kLogMassPerDoubling : 0));
      out[row].tag = static_cast<int16_t>(teams[row] | moving | (opens_ranks & ~has_heading) |
                                          (speed > under_way ? ContactBody::kUnderWay : 0) |
                                          (stirring != 0 ? ContactBody::kAwake : 0));
      out[row].ahead_x = static_cast<int16_t>(ahead.x & has_heading);
      out[row].ahead_y = static_cast<int16_t>(ahead.y & has_heading);
    }
    for (const uint32_t row :
         Selection(run, [&](size_t at) { return agents.status[at] & status::kSteered; })) {
      if (unit.blocked_by_enemies) {
        out[row].tag |= ContactBody::kEnemiesOnly;
      } else {
        out[row].tag &= ~ContactBody::kAwake;
        out[row].log_mass = INT16_MAX;
      }
    }
  });
}

// Here and below, the range is one of places in the index, where each agent has exactly one.
void SortContactBodies(AgentRange range, const SpatialIndex& index, const Contacts& contacts,
                       Crowd& crowd) {
  const std::span<const Neighbour> sorted = index.sorted();
  const ContactBody* by_row = contacts.bodies.data();
  ContactSpot* spots = crowd.spots.data();
  ContactReach* reaches = crowd.reaches.data();
  ContactBody* bodies = crowd.bodies.data();
  for (size_t i = range.first, last = std::min<size_t>(range.last, sorted.size()); i < last; ++i) {
    const ContactBody& body = by_row[sorted[i].row];
    const auto strip = static_cast<int16_t>(sorted[i].position.y.raw >> SpatialIndex::kStripShift);
    spots[i] = body.spot;
    reaches[i] = {body.radius, strip};
    bodies[i] = body;
  }
}

PHALANX_WIDE void FindContacts(const Machine& machine, const CrowdManners& manners, Clock clock,
                               AgentRange range, const SpatialIndex& index, const Crowd& crowd,
                               Contacts& contacts) {
  const std::span<const Neighbour> sorted = index.sorted();
  const AgentRange places{
      range.first, std::clamp(static_cast<uint32_t>(sorted.size()), range.first, range.last)};
  const ContactBody* bodies = crowd.bodies.data();
  Contact* of_agent = contacts.of_agent.data();
  const Selection awake(places, [&](size_t i) { return bodies[i].tag & ContactBody::kAwake; });
  for (auto next = awake.begin(); next != awake.end();) {
    std::array<uint32_t, ContactBatch::kMostQueries> selves;
    size_t count = 0;
    for (; next != awake.end() && count < selves.size(); ++next) selves[count++] = *next;
    std::array<ContactSums, ContactBatch::kMostQueries> sums{};
    uint64_t on_the_spot = SumContacts({index.view(),
                                        index.largest_radius() + Fixed{kContactMargin * 16},
                                        {static_cast<int16_t>(manners.brush_share.raw / 2),
                                         static_cast<int16_t>(manners.brush_resistance.raw / 2)},
                                        sorted.data(),
                                        crowd.spots.data(),
                                        crowd.reaches.data(),
                                        bodies,
                                        {selves.data(), count},
                                        sums.data()},
                                       machine.simd);

    for (; on_the_spot != 0; on_the_spot &= on_the_spot - 1) {
      const auto query = static_cast<size_t>(std::countr_zero(on_the_spot));
      const uint32_t roll = clock.dice.Roll(sorted[selves[query]].row, kParting);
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
      const auto [x, y, block_x, block_y] = sums[query];
      const bool strong = static_cast<uint32_t>(x * x + y * y) > Square(kLeastPush) / 256;
      const int moving = bodies[selves[query]].tag & ContactBody::kMoving;
      const int kept = (moving | static_cast<int>(strong)) != 0 ? -1 : 0;
      of_agent[sorted[selves[query]].row] = {static_cast<int16_t>(x & kept),
                                             static_cast<int16_t>(y & kept), block_x, block_y};
    }
  }
}

}  // namespace

void Contacts::Register(Registry& registry) {
  registry.AddPart<Contacts>();
  registry.AddPart<Crowd>();
}

const SystemFunction kBuildContactBodies = SystemFunction::Of<&BuildContactBodies>();
const SystemFunction kSortContactBodies = SystemFunction::Of<&SortContactBodies>();
const SystemFunction kFindContacts = SystemFunction::Of<&FindContacts>();

}  // namespace phalanx
