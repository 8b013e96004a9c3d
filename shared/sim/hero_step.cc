#include "sim/hero_step.h"

#include <cstring>

#include "sim/agents/agents.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/match/player_commands.h"

namespace phalanx {
namespace {

constexpr uint32_t kAgentBytes = sizeof(uint32_t);  // The field that starts a pool's row.

bool IsShared(const ColumnView& column) {
  if (column.kind == Rows::kAny || column.audience == Audience::kNobody) return false;
  return column.kind != Rows::kFixed || column.audience == Audience::kSeen;
}

// A step has one agent, in row 0. Real ids would tell a client how many rows the world has.
void HideIds(const ColumnView& column, AgentId hero, uint8_t* row) {
  for (const Field& field : column.fields) {
    for (uint32_t i = 0; field.type == FieldType::kAgent && i < field.count; ++i) {
      const bool own = static_cast<uint32_t>(field.Read(row, i)) == hero.raw;
      field.Write(row, i, own ? 0 : AgentId::kNone);
    }
  }
}

}  // namespace

std::vector<uint8_t> CaptureHero(const State& state, uint32_t agent) {
  std::vector<uint8_t> bytes;
  const auto put = [&bytes](const void* from, size_t size) {
    const auto* first = static_cast<const uint8_t*>(from);
    bytes.insert(bytes.end(), first, first + size);
  };
  const auto put_row = [&](const ColumnView& column, uint32_t row, uint32_t skipped) {
    put(column.row(row), column.stride());
    const auto start = bytes.end() - column.stride();
    HideIds(column, state.Get<Agents>().id[agent], &*start);
    bytes.erase(start, start + skipped);
  };
  put(&state.Get<Match>().status[0].tick, sizeof(Tick));
  for (const ColumnView& column : state.columns()) {
    if (!IsShared(column)) continue;
    if (column.kind == Rows::kAgents) put_row(column, agent, 0);
    if (column.kind == Rows::kFixed) put(column.bytes().data(), column.bytes().size());
    if (column.kind != Rows::kPool) continue;
    const uint32_t first = column.FirstRowOf(agent);
    bytes.push_back(static_cast<uint8_t>(column.FirstRowOf(agent + 1) - first));
    for (uint32_t row = first, last = first + bytes.back(); row < last; ++row) {
      put_row(column, row, kAgentBytes);
    }
  }
  return bytes;
}

HeroStep::HeroStep(std::shared_ptr<const Pack> pack, const Registry& registry)
    : pack_(std::move(pack)), state_({*pack_, registry, 1}, {}) {}

Failure HeroStep::Restore(std::span<const uint8_t> hero) {
  const std::vector<uint8_t> before = Capture();
  Failure failure = Load(hero);
  if (failure) Load(before);
  return failure;
}

Failure HeroStep::Load(std::span<const uint8_t> hero) {
  bool whole = true;
  const auto take = [&](void* to, size_t size) {
    whole = whole && size <= hero.size();
    if (!whole || size == 0) return;
    std::memcpy(to, hero.data(), size);
    hero = hero.subspan(size);
  };
  take(&state_.Get<Match>().status[0].tick, sizeof(Tick));
  for (ColumnView& column : state_.columns()) {
    if (!IsShared(column)) continue;
    if (column.kind != Rows::kPool) {
      take(column.row(0), column.bytes().size());
      continue;
    }
    uint8_t rows = 0;
    take(&rows, 1);
    column.Resize(rows);
    for (uint32_t row = 0; row < rows; ++row)
      take(column.row(row) + kAgentBytes, column.stride() - kAgentBytes);
  }
  if (!whole || !hero.empty()) return "the hero's state has the wrong size";
  if (Failure flaw = state_.Check(false)) return "the hero's state is not valid: " + *flaw;
  return std::nullopt;
}

void HeroStep::Advance(const std::optional<HeroInput>& input) {
  state_.BeginTick();
  if (input) SteerHero(state_, 0, *input);
  for (const Step step :
       {Step::kTimers, Step::kSkills, Step::kMovement, Step::kAnimation, Step::kDamage}) {
    for (const System& system : state_.registry().systems()) {
      if (system.step == step && system.scope == Scope::kHero) state_.Run(system);
    }
  }
}

}  // namespace phalanx
