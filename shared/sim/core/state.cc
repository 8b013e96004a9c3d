#include "sim/core/state.h"

#include <algorithm>
#include <stdexcept>

#include "sim/content/pack.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "state/validate.h"

namespace phalanx {

State::State(const Setup& setup, Machine machine)
    : rows_in_use_(setup.agents),
      registry_(std::make_unique<Registry>(setup.registry.ForRules(setup.pack.rules()))),
      setup_{setup.pack, *registry_, setup.agents, &rows_in_use_},
      rules_(registry_->RulesOf(setup.pack.rules())),
      machine_(machine),
      columns_(setup.agents, rules_.version) {
  SetRowsInUse(0);
  entries_.resize(size_t{UINT8_MAX} + 2 + registry().parts().size());
  for (const PartType& type : registry().parts()) {
    void* part = nullptr;
    parts_.push_back(type.make(setup_, part));
    parts_.back()->Declare(columns_);
    size_t place = *static_cast<const uint8_t*>(type.tag);
    while (entries_[place].tag != nullptr) ++place;
    entries_[place] = {type.tag, part};
  }
}

State::~State() = default;

void* State::Find(const uint8_t* tag) const {
  for (size_t place = *tag; entries_[place].tag != nullptr; ++place) {
    if (entries_[place].tag == tag) return entries_[place].part;
  }
  throw std::logic_error("a system uses a part that is not in the registry");
}

Clock State::clock() const {
  const MatchStatus& match = Get<Match>().status[0];
  return {match.tick, pack().rate(), {match.seed, match.tick}};
}

void State::BeginTick() {
  ++Get<Match>().status[0].tick.count;
  for (const auto& part : parts_) part->BeginTick();
}

void State::Run(const System& system) {
  if (!system.function.ranged) {
    system.function.run(*this, {0, setup_.agents}, setup_.ranges());
    return;
  }
  machine_.ForEach(setup_.ranges_in_use(), [&](uint32_t lane) {
    const uint32_t first = lane * AgentRange::kSize;
    system.function.run(*this, {first, std::min(first + AgentRange::kSize, setup_.agents)}, lane);
  });
}

void State::Restored() {
  for (const auto& part : parts_) part->Restored(*this);
}

void State::SetRowsInUse(uint32_t rows) {
  if (!rules_.packs_rows) return;
  const uint32_t ranges = (std::max(rows, 1U) - 1) / AgentRange::kSize + 1;
  rows_in_use_ = std::min(ranges * AgentRange::kSize, setup_.agents);
}

void State::Initialise(AgentRange spawned) {
  for (const System& system : registry().systems()) {
    if (system.step == Step::kSpawn) system.function.run(*this, spawned, setup_.ranges());
  }
}

Failure State::Check(bool whole_world) const {
  const ColumnList content = TablesOf(pack());
  const std::vector<Flaw> flaws = Validate(columns_, &content, 1);
  if (!flaws.empty()) return flaws[0].ToString();
  for (size_t i = 0; i < parts_.size(); ++i) {
    if (!whole_world && registry().parts()[i].scope == Scope::kWorld) continue;
    if (Failure failure = parts_[i]->Check(*this)) return failure;
  }
  return std::nullopt;
}

}  // namespace phalanx
