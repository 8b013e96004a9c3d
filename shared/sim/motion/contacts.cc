#include "sim/motion/contacts.h"

#include <array>
#include <bit>

#include "sim/agents.h"
#include "sim/motion/bodies.h"
#include "sim/motion/contact_kernel.h"
#include "sim/pack/pack.h"
#include "sim/registry.h"
#include "sim/selection.h"
#include "sim/space/spatial_index.h"

namespace phalanx {
namespace {

// One who stands ignores a smaller push, so that a crowd at rest does not shiver.
constexpr Fixed kLeastPush = 0.02_fx;
constexpr Fixed kScatterPush = 0.15_fx;
constexpr Purpose kParting("part");

constexpr int16_t Narrow(Fixed metres) { return static_cast<int16_t>(metres.raw >> 4); }

// What the kernel needs, gathered in the order of the index.
struct Crowd {
  struct Shape {
    int16_t radius, inverse, heft;
    bool blocked_by_enemies;
  };

  // Bits of `mood`.
  static constexpr uint8_t kAwake = 1;
  static constexpr uint8_t kStanding = 2;
  static constexpr uint8_t kEnemiesOnly = 4;

  std::vector<int16_t> storage;
  ContactColumns columns;
  std::vector<uint8_t> mood;
  std::vector<Shape> shapes;  // By unit.

  explicit Crowd(const Setup& setup) : mood(setup.agents) {
    // Each column starts seven cache lines further into a page than the last. On the same line of
    // their pages, nine of them would fight over eight ways of the cache.
    const size_t stride = (setup.agents + kContactLanes + 2047) / 2048 * 2048 + 7 * 32;
    storage.resize(9 * stride);
    ContactColumns& c = columns;
    for (size_t i = 0; int16_t** column : {&c.x, &c.y, &c.strip, &c.radius, &c.inverse, &c.heft,
                                           &c.ahead_x, &c.ahead_y, &c.tag}) {
      *column = &storage[i++ * stride];
    }
    for (const Unit& unit : setup.pack.units) {
      // Doublings from 256 kg, and a straight line between whole ones.
      const int whole = 31 - std::countl_zero(static_cast<uint32_t>(unit.mass.raw));
      const int64_t heft =
          (whole - 25) * kHeftPerDoubling + (int64_t{unit.mass.raw} * kHeftPerDoubling >> whole);
      shapes.push_back({Narrow(unit.radius), Narrow(0.5_fx / unit.radius),
                        static_cast<int16_t>(heft), unit.blocked_by_enemies});
    }
  }
};

// Here and below, the range is one of places in the index, where each agent has exactly one.
void GatherCrowd(Clock clock, AgentRange range, const SpatialIndex& index, const Agents& agents,
                 const Bodies& bodies, const Intents& intents, Crowd& crowd) {
  const std::span<const Neighbour> sorted = index.sorted();
  const Beat beat(clock);
  const Stance* stances = intents.stance.data();
  const Angle* yaws = intents.yaw.data();
  const Vec2* velocities = bodies.velocity.data();
  const uint8_t* flags = agents.status.data();
  const Crowd::Shape* shapes = crowd.shapes.data();
  const ContactColumns c = crowd.columns;
  std::array<uint8_t, AgentRange::kSize> moods;  // Bytes written in place could alias anything.
  const size_t last = std::min<size_t>(range.last, sorted.size());
  for (size_t i = range.first; i < last; ++i) {
    const Neighbour agent = sorted[i];
    const Crowd::Shape shape = shapes[agent.unit.index];
    const Stance stance = stances[agent.row];
    const Vec2 ahead = CoarseDirection(yaws[agent.row]);
    const int32_t has_heading = stance == Stance::kIdle ? 0 : -1;
    const int moving = stance == Stance::kMoving ? 1 : 0;
    c.x[i] = Narrow(agent.position.x);
    c.y[i] = Narrow(agent.position.y);
    c.strip[i] = static_cast<int16_t>(agent.position.y.raw >> SpatialIndex::kStripShift);
    c.radius[i] = shape.radius;
    c.inverse[i] = shape.inverse;
    // One who fights braces itself, and is four times as hard to move.
    c.heft[i] = static_cast<int16_t>(shape.heft +
                                     (stance == Stance::kFighting ? 1 : 0) * 2 * kHeftPerDoubling);
    c.ahead_x[i] = static_cast<int16_t>((ahead.x.raw & has_heading) >> 2);
    c.ahead_y[i] = static_cast<int16_t>((ahead.y.raw & has_heading) >> 2);
    c.tag[i] = static_cast<int16_t>(agent.team | moving * ContactColumns::kMoving);
    const int stirring = moving | velocities[agent.row].x.raw | velocities[agent.row].y.raw;
    int mood = ((stirring | static_cast<int>(beat.Falls(agent.row))) != 0 ? Crowd::kAwake : 0) |
               (1 - moving) * Crowd::kStanding;
    if ((flags[agent.row] & status::kSteered) != 0) [[unlikely]] {
      mood = shape.blocked_by_enemies ? mood | Crowd::kEnemiesOnly : 0;
      if (!shape.blocked_by_enemies) c.heft[i] = INT16_MAX;
    }
    moods[i - range.first] = static_cast<uint8_t>(mood);
  }
  if (last > range.first) std::copy_n(moods.begin(), last - range.first, &crowd.mood[range.first]);
}

// Lists the runs of the index that hold everyone whom an agent may touch, and returns their end.
ContactRun* FindRuns(const SpatialIndex& index, uint32_t self, Fixed reach, ContactRun* out) {
  const Vec2 at = index.sorted()[self].position;
  const int32_t west = index.ColumnAt(at.x - reach);
  const int32_t east = index.ColumnAt(at.x + reach);
  const int32_t north = index.StripAt(at.y + reach);
  for (int32_t strip = index.StripAt(at.y - reach); strip <= north; ++strip) {
    SpatialIndex::Run run = index.RunOf(strip, west, east);
    if (run.last - run.first > kContactLanes) [[unlikely]] {
      constexpr uint32_t kHalf = SpatialIndex::kLongestRun / 2;
      if (run.last - run.first > 2 * kHalf) {
        run.first = std::clamp(self, run.first + kHalf, run.last - kHalf) - kHalf;
        run.last = run.first + 2 * kHalf;
      }
      for (; run.last - run.first > kContactLanes; run.first += kContactLanes) {
        *out++ = {run.first, static_cast<int16_t>(strip), kContactLanes};
      }
    }
    *out++ = {run.first, static_cast<int16_t>(strip), static_cast<uint16_t>(run.last - run.first)};
  }
  return out;
}

void FindContacts(const Machine& machine, Clock clock, AgentRange range, const SpatialIndex& index,
                  const Crowd& crowd, Contacts& contacts) {
  const std::span<const Neighbour> sorted = index.sorted();
  const AgentRange places{
      range.first, std::clamp(static_cast<uint32_t>(sorted.size()), range.first, range.last)};
  const Selection awake(places, [&](uint32_t i) { return crowd.mood[i] & Crowd::kAwake; });

  constexpr size_t kBatch = 64;
  constexpr size_t kMostRuns = 6 * SpatialIndex::kLongestRun / kContactLanes;  // Six strips.
  std::array<ContactQuery, kBatch> queries;
  std::array<ContactRun, kBatch * kMostRuns> runs;
  const Fixed margin = index.largest_radius() + Fixed{kSkin * 16};
  for (std::span<const uint32_t> rest = awake.rows(); !rest.empty();) {
    const size_t count = std::min(kBatch, rest.size());
    ContactRun* end = runs.data();
    for (size_t i = 0; i < count; ++i) {
      const uint32_t self = rest[i];
      const ContactRun* begin = end;
      end = FindRuns(index, self, Fixed{crowd.columns.radius[self] * 16} + margin, end);
      queries[i] = {self, static_cast<uint16_t>(end - begin),
                    (crowd.mood[self] & Crowd::kEnemiesOnly) != 0};
    }
    rest = rest.subspan(count);
    SumContacts(crowd.columns, {runs.data(), end}, {queries.data(), count}, machine.simd);

    for (const ContactQuery& query : std::span(queries).first(count)) {
      const uint32_t row = sorted[query.self].row;
      Contact contact{query.push_x, query.push_y, query.block_x, query.block_y};
      if (query.on_the_spot > 1) [[unlikely]] {
        const Vec2 push = Direction(Angle::FromRaw(clock.dice.Roll(row, kParting))) * kScatterPush;
        contact.push_x = static_cast<int16_t>(contact.push_x + Narrow(push.x));
        contact.push_y = static_cast<int16_t>(contact.push_y + Narrow(push.y));
      }
      const int standing = (crowd.mood[query.self] & Crowd::kStanding) != 0 ? 1 : 0;
      const int kept = 1 - (standing & static_cast<int>(Within(contact.push(), kLeastPush)));
      contact.push_x = static_cast<int16_t>(contact.push_x * kept);
      contact.push_y = static_cast<int16_t>(contact.push_y * kept);
      contacts.of_agent[row] = contact;
    }
  }
}

}  // namespace

void Contacts::Register(Registry& registry) {
  registry.AddPart<Contacts>();
  registry.AddPart<Crowd>();
  registry.AddSystem<&GatherCrowd>("contacts", Step::kPerception);
  registry.AddSystem<&FindContacts>("contacts", Step::kPerception);
}

}  // namespace phalanx
