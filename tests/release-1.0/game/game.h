#pragma once

#include <phalanx/extension.h>

// A game that uses every name that release 1.0 promised to keep. It also takes names of its own
// that later releases have as built-ins: ready_at, form, stance, IsFlanked, morale and rout.

namespace drill {

using namespace phalanx;  // NOLINT(google-build-using-namespace)

// What the command `form` leaves on each agent.
struct Medal {
  uint32_t agent = 0;
  Fixed weight;

  void Describe(auto& f) const {
    f("agent", agent);
    f("weight", weight).Range(0_fx, 60_fx);
  }
};

struct Rout {
  AgentId agent;
  Fixed delay;

  void Describe(auto& f) const {
    f("agent", agent);
    f("delay", delay);
  }
};

// A part that a client also has when it predicts its hero.
struct Drill {
  static constexpr Tick kFirstReady = {77};

  Column<Tick> ready_at;
  Column<uint32_t> age;

  void Declare(ColumnList& columns) {
    columns.Add("ready_at", ready_at, Rows::kAgents, Audience::kTeam);
    columns.Add("game_age", age, Rows::kAgents, Audience::kOwner).Range(0U, 1'000'000U);
  }
};

struct Ledger {
  explicit Ledger(const Setup& setup) : agents(setup.agents), teams(setup.pack.teams.size()) {}

  size_t agents;
  size_t teams;
  Pool<Medal> medals;
  Column<int32_t> stance;  // The arguments of the last `stance`.
  Column<uint32_t> trail;  // The steps that this tick has been through.

  void Declare(ColumnList& columns) {
    stance.resize(6);
    columns.Add("game_medals", medals, Rows::kPool, Audience::kSeen);
    columns.Add("game_stance", stance, Rows::kFixed, Audience::kSeen);
    columns.Add("game_trail", trail, Rows::kAny, Audience::kNobody);
  }
  Failure Check(const State& /*state*/) const {
    if (trail.size() > 7) return "the trail is longer than a tick";
    return std::nullopt;
  }
};

Registry MakeRegistry();

// Adds the systems that stage battle/drill.toml and claim what must then be true.
void AddAudit(Registry& registry);

// Claims the results of the functions on numbers.
void AuditNumbers();

}  // namespace drill
