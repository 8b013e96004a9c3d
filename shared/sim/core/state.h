#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "sim/core/rules.h"
#include "sim/core/setup.h"
#include "state/column_list.h"
#include "state/failure.h"
#include "state/machine.h"

namespace phalanx {

class State;
struct System;

/// The steps of a tick between its commands and its hash, in order.
enum class Step : uint8_t {
  kTimers,  // Counters run down.
  kScripts,
  kPerception,
  kTrees,
  kSkills,
  kMovement,
  kAnimation,
  kDamage,
  kSpawn,  // Not a step of the tick: its systems run on each range of new agents.
  kLast,   // For Phalanx itself: it follows a game's systems of kDamage.
};

// Told as each system starts, so that a host can time them. The core has no clock.
class TickObserver {
 public:
  virtual ~TickObserver() = default;

  // The name is empty when the tick is over.
  virtual void Starting(std::string_view system) = 0;
};

// A hash of a type's name. Compilers spell names differently, so no result may depend on it.
template <class Type>
constexpr uint8_t HashOfTypeName() {
  uint32_t hash = 0;
  for (const char letter : std::string_view(__PRETTY_FUNCTION__))
    hash = (hash + static_cast<unsigned char>(letter)) * 0x9E3779B1;
  return static_cast<uint8_t>(hash >> 24);
}

// Its address stands for a part's type, and its value is where State starts to look for the part.
template <class Part>
inline constexpr uint8_t kPartTag = HashOfTypeName<Part>();

// A part is a struct of columns, a queue of events or a cache. This holds one of any type.
class AnyPart {
 public:
  virtual ~AnyPart() = default;
  virtual void Declare(ColumnList& columns) = 0;
  virtual void BeginTick() = 0;
  virtual Failure Check(const State& state) const = 0;
  virtual void Restored(State& state) = 0;
};

/// One of each part in a registry. A World has one for all its agents, a HeroStep one for one.
class State {
 public:
  // Takes from the registry only what the pack's rules have.
  State(const Setup& setup, Machine machine);
  ~State();
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  /// A part, or a queue of Events. It throws std::logic_error if the registry has none.
  template <class Part>
  Part& Get() {
    return *static_cast<Part*>(Find(&kPartTag<Part>));
  }
  template <class Part>
  const Part& Get() const {
    return *static_cast<const Part*>(Find(&kPartTag<Part>));
  }

  const Setup& setup() const { return setup_; }
  const Pack& pack() const { return setup_.pack; }  /// The content.
  const Registry& registry() const { return setup_.registry; }
  const Rules& rules() const { return rules_; }
  const Machine& machine() const { return machine_; }
  const ColumnList& columns() const { return columns_; }
  ColumnList& columns() { return columns_; }
  Clock clock() const;  /// The tick that is being made.

  // Counts the tick and drops the last one's events.
  void BeginTick();

  // Runs one system on every agent.
  void Run(const System& system);

  // Runs the systems of Step::kSpawn.
  void Initialise(AgentRange spawned);

  // Checks columns that came from outside, so that the tick needs no error paths.
  [[nodiscard]] Failure Check(bool whole_world) const;

  // Has the parts bring their caches in line with columns that were loaded and have passed Check.
  void Restored();

  // Sets how many rows have ever held an agent.
  void SetRowsInUse(uint32_t rows);

 private:
  struct Entry {
    const void* tag;
    void* part;
  };

  void* Find(const uint8_t* tag) const;

  uint32_t rows_in_use_;
  std::unique_ptr<const Registry> registry_;
  Setup setup_;
  Rules rules_;
  Machine machine_;
  std::vector<Entry> entries_;  // A hash table with linear probing, which never wraps round.
  std::vector<std::unique_ptr<AnyPart>> parts_;
  ColumnList columns_;
};

}  // namespace phalanx
