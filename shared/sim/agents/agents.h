#pragma once

#include <cstdint>
#include <string_view>

#include "math/tick.h"
#include "sim/content/unit.h"
#include "sim/core/setup.h"
#include "state/column.h"
#include "state/failure.h"

namespace phalanx {

class ColumnList;
class State;
struct Squad;

/// Whether a row holds an agent.
enum class Life : uint8_t { kAbsent, kAlive, kDying };
constexpr std::string_view NamesOf(Life /*unused*/) { return "absent alive dying"; }

// Bits of Agents::status.
namespace status {
constexpr uint8_t kHero = 1;     // It is a slot's hero.
constexpr uint8_t kSteered = 2;  // It follows its player's input; it pushes and is not pushed.
constexpr uint8_t kInvulnerable = 4;
constexpr uint8_t kNoCollision = 8;
constexpr uint8_t kRooted = 16;  // It ignores movement input.
constexpr uint8_t kTranslucent = 32;
constexpr uint8_t kBuffed = 64;  // It has at least one buff.
constexpr uint8_t kBusy = 128;   // It is using a skill for which it must stand.
}  // namespace status

/// Who is in each row. An absent row holds default values in every column but `id`, which keeps the
/// generation of its last occupant, and `squad`, which holds the row until the whole squad is gone.
struct Agents {
  /// By row.
  Column<AgentId> id;
  Column<Life> life;
  Column<Ref<Unit>> unit;
  Column<uint8_t> team;
  Column<Ref<Squad>> squad;

  Column<uint8_t> status;
  Column<Tick> since;  // When it spawned or, once dying, when it died.

  /// How many rows there are, and whether one holds a living agent.
  uint32_t rows() const { return id.rows(); }
  bool IsAlive(uint32_t row) const { return life[row] == Life::kAlive; }

  /// Safe for any id at all, so ids need no check when they are loaded.
  bool IsAlive(AgentId agent) const {
    return agent.index() < id.size() && id[agent.index()] == agent && IsAlive(agent.index());
  }

  void Declare(ColumnList& columns);
  Failure Check(const State& state) const;
  void Restored(State& state) const;
};

// Cuts a range into runs of one unit and calls `visit(run, unit)` on each, so that a loop can keep
// the unit's figures in registers. Absent rows go with their neighbours.
[[gnu::always_inline]] inline void ForEachUnitRun(const Agents& agents, AgentRange range,
                                                  const auto& visit) {
  const Ref<Unit>* units = agents.unit.data();
  for (uint32_t first = range.first, last = first; last < range.last; first = last) {
    while (last < range.last && !units[last]) ++last;
    if (last == range.last) return;
    const Ref<Unit> unit = units[last];
    const auto strangers = [&](size_t from, size_t count) {
      uint16_t found = 0;
      for (size_t row = from; row < from + count; ++row)
        found |=
            static_cast<uint16_t>((units[row].index ^ unit.index) & (units[row] ? UINT16_MAX : 0));
      return found != 0;
    };
    while (last + 32 <= range.last && !strangers(last, 32)) last += 32;
    while (last < range.last && !strangers(last, 1)) ++last;
    visit(AgentRange{first, last}, unit);
  }
}

/// Who did something. It outlasts the agent, as an arrow or a poison may.
struct Author {
  AgentId id;
  Ref<Unit> unit;
  Ref<Squad> squad;

  void Describe(auto& f) const {
    f("id", id);
    f("unit", unit).Required();
    f("squad",
      squad.index);  // Checked where it is used, as a predicted hero's state has no squads.
  }
};

/// The agent in a row, as the author of a blow or a buff.
inline Author AuthorOf(const Agents& agents, uint32_t row) {
  return {agents.id[row], agents.unit[row], agents.squad[row]};
}

}  // namespace phalanx
