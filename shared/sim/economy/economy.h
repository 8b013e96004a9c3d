#pragma once

#include <cstdint>

#include "sim/content/pack.h"
#include "sim/core/setup.h"
#include "sim/core/system.h"
#include "state/failure.h"

namespace phalanx {

class ColumnList;
class State;

// How one player slot stands with one action.
struct ActionRecord {
  Tick ready;
  uint32_t ordered = 0;  // Those that were lost with their structure do not count.
  uint32_t done = 0;

  void Describe(auto& f) const {
    f("ready", ready);
    f("ordered", ordered);
    f("done", done);
  }
};

// An action that has been paid for, and is not done yet.
struct PendingAction {
  static constexpr uint32_t kNoStructure = UINT32_MAX;

  Tick due;
  Vec2 at;
  AgentId target;
  uint32_t structure = kNoStructure;  // The row of the one that is doing it.
  Ref<PlayerAction> action;
  Ref<Slot> slot;

  void Describe(auto& f) const {
    f("due", due);
    f("at", at).Range(0_fx, kMaxMapSize);
    f("target", target);
    f("structure", structure);
    f("action", action).Required();
    f("slot", slot).Required();
  }
};

// Event: an action is done.
struct ActionDone {
  PendingAction action;
};

// Rows whose agents have yet to get their slot's upgrades.
struct Recruits {
  uint32_t first = 0;
  uint32_t last = 0;

  void Describe(auto& f) const {
    f("first", first);
    f("last", last);
  }
};

// The player slots' resources and actions. With none in the pack, every column is empty.
class Economy {
 public:
  Column<uint32_t> stocks;        // Slot by slot, and within a slot resource by resource.
  Column<ActionRecord> records;   // Slot by slot, and within a slot action by action.
  Column<PendingAction> pending;  // In the order in which they were ordered.
  Column<Recruits> recruits;

  // How many of this tick's StructureFell events have lost their actions. It is not state.
  uint32_t falls_handled = 0;

  explicit Economy(const Setup& setup);
  void BeginTick() { falls_handled = 0; }
  void Declare(ColumnList& columns);
  Failure Check(const State& state) const;

  uint32_t StockOf(Ref<Slot> slot, Ref<Resource> resource) const {
    return stocks[slot.index * pack_.resources.size() + resource.index];
  }

  // Adds to a stock, or takes from it, keeping it from 0 to the resource's most.
  void Give(Ref<Slot> slot, Ref<Resource> resource, int64_t amount);

  ActionRecord& RecordOf(Ref<Slot> slot, Ref<PlayerAction> action) {
    return records[slot.index * pack_.actions.size() + action.index];
  }
  const ActionRecord& RecordOf(Ref<Slot> slot, Ref<PlayerAction> action) const {
    return records[slot.index * pack_.actions.size() + action.index];
  }

 private:
  const Pack& pack_;
};

// What an action costs of one resource, with the structure that it places.
int64_t PriceOf(const Pack& pack, const PlayerAction& action, Ref<Resource> resource);

// How often a slot may order an action. An upgrade can be had as often as its buff stacks.
uint32_t LimitOf(const Pack& pack, const PlayerAction& action);

// Pays each slot its income, once a second.
extern const SystemFunction kPayIncome;

}  // namespace phalanx
