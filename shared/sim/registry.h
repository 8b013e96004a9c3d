#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sim/command.h"
#include "sim/events.h"
#include "sim/public_event.h"
#include "sim/state.h"

namespace phalanx {

struct NodeType;
struct PackCheck;
struct ScriptCommand;
struct SourceType;

// kHero marks what a client also uses, on a state of one agent, to predict its hero.
enum class Scope : uint8_t { kWorld, kHero };

struct PartType {
  const void* tag;
  Scope scope;
  std::unique_ptr<AnyPart> (*make)(const Setup&, void*& part);
};

struct System {
  std::string_view name;
  Step step;
  Scope scope;
  bool ranged;
  void (*run)(State&, AgentRange, uint32_t lane);
};

// A game's additions, under the name by which packs and replays ask for them.
struct Extension {
  static constexpr size_t kMost = 64;

  std::string_view name;
  uint32_t version = 1;

  // From 1 to 64 small letters, digits, underscores, hyphens and full stops.
  static bool IsName(std::string_view name);
  bool operator==(const Extension&) const = default;
};

// Everything that a battle is made of. The built-in systems are added with the same calls as a
// game's own. Names and types passed by reference must outlive the registry.
class Registry {
 public:
  // Comes before a game's other calls. Raise the version with every change that can alter a hash.
  void AddExtension(std::string_view name, uint32_t version);

  // Adds one `Part` to every state. It is built from a `const Setup&` or from nothing, and may
  // have:
  //   void Declare(ColumnList&);          to hash and save its columns
  //   void BeginTick();
  //   Failure Check(const State&) const;  for what the columns' ranges cannot say
  template <class Part>
  void AddPart(Scope scope = Scope::kWorld) {
    parts_.push_back({&kPartTag<Part>, scope, [](const Setup& setup, void*& part) {
                        auto holder = std::make_unique<Holder<Part>>(setup);
                        part = &holder->part;
                        return std::unique_ptr<AnyPart>(std::move(holder));
                      }});
  }

  template <class Event>
  void AddEvent() {
    AddPart<Events<Event>>();
  }

  // An event that clients can listen for too. It has a Describe, and starts with the AgentId of
  // whom it is about.
  template <class Event>
  void AddEvent(std::string_view name, Audience audience) {
    AddEvent<Event>();
    Publish(PublicEventType::Of<Event>(name, audience, [](const State& state, auto& records) {
      state.Get<Events<Event>>().ForEach(
          [&](const Event& event) { PublicEventType::Append(event, records); });
    }));
  }

  // Adds a function to the end of a step. It is given whatever its parameters ask for: any part,
  // `const Pack&`, `const Rules&`, `const Machine&`, `Clock`, `Outbox<Event>` or `State&`. If it
  // asks for an `AgentRange` it runs in parallel, once for each range, and may write only those
  // agents.
  template <auto Function>
  void AddSystem(std::string_view name, Step step, Scope scope = Scope::kWorld) {
    using Call = Caller<Function, decltype(Function)>;
    systems_.push_back({name, step, scope, Call::kRanged, &Call::Run});
  }

  void AddCommand(CommandType type);
  void AddSourceType(const SourceType& type) { source_types_.push_back(&type); }
  void AddNodeType(const NodeType& type) { node_types_.push_back(&type); }
  void AddScriptCommand(const ScriptCommand& command) { script_commands_.push_back(&command); }
  void AddPackCheck(void (*check)(PackCheck&)) { pack_checks_.push_back(check); }

  // These two are for Phalanx itself. Rules versions come in order, and new packs get the last.
  void AddRules(const Rules& rules);
  void Publish(PublicEventType type);

  uint32_t latest_rules() const { return rules_.back().version; }
  const Rules& RulesOf(uint32_t version) const { return rules_.at(version - 1); }
  const std::vector<Extension>& extensions() const { return extensions_; }
  const std::vector<PublicEventType>& public_events() const { return public_events_; }
  const std::vector<PartType>& parts() const { return parts_; }
  const std::vector<System>& systems() const { return systems_; }
  const std::vector<CommandType>& commands() const { return commands_; }
  const std::vector<const SourceType*>& source_types() const { return source_types_; }
  const std::vector<const NodeType*>& node_types() const { return node_types_; }
  const std::vector<const ScriptCommand*>& script_commands() const { return script_commands_; }
  const std::vector<void (*)(PackCheck&)>& pack_checks() const { return pack_checks_; }

  const NodeType* FindNodeType(std::string_view name) const;  // By any of its spellings.
  const CommandType* FindCommand(uint16_t code) const;
  const CommandType* FindCommand(std::string_view name) const;
  const PublicEventType* FindEvent(std::string_view name) const;

 private:
  template <class Part>
  struct Holder final : AnyPart {
    static Part Make(const Setup& setup) {
      if constexpr (std::is_default_constructible_v<Part>) {
        return Part();
      } else {
        return Part(setup);
      }
    }
    explicit Holder(const Setup& setup) : part(Make(setup)) {}
    void Declare([[maybe_unused]] ColumnList& columns) override {
      if constexpr (requires { part.Declare(columns); }) part.Declare(columns);
    }
    void BeginTick() override {
      if constexpr (requires { part.BeginTick(); }) part.BeginTick();
    }
    Failure Check([[maybe_unused]] const State& state) const override {
      if constexpr (requires { part.Check(state); }) return part.Check(state);
      return std::nullopt;
    }

    Part part;
  };

  // What a system is called with. Each overload supplies one type of parameter.
  struct Supplies {
    State& state;
    AgentRange agents;
    uint32_t lane;

    AgentRange Give(AgentRange* /*type*/) const { return agents; }
    Clock Give(Clock* /*type*/) const { return state.clock(); }
    State& Give(State* /*type*/) const { return state; }
    const Pack& Give(Pack* /*type*/) const { return state.pack(); }
    const Rules& Give(Rules* /*type*/) const { return state.rules(); }
    const Machine& Give(Machine* /*type*/) const { return state.machine(); }
    template <class Event>
    Outbox<Event> Give(Outbox<Event>* /*type*/) const {
      return state.Get<Events<Event>>().outbox(lane);
    }
    template <class Part>
    Part& Give(Part* /*type*/) const {
      return state.Get<Part>();
    }
  };

  template <auto Function, class Signature>
  struct Caller;
  template <auto Function, class... Parameters>
  struct Caller<Function, void (*)(Parameters...)> {
    static constexpr bool kRanged = (std::is_same_v<Parameters, AgentRange> || ...);
    static void Run(State& state, AgentRange agents, uint32_t lane) {
      const Supplies supplies{state, agents, lane};
      Function(supplies.Give(static_cast<std::remove_cvref_t<Parameters>*>(nullptr))...);
    }
  };

  std::vector<Rules> rules_{Rules{}};
  std::vector<Extension> extensions_;
  std::vector<PublicEventType> public_events_;
  std::vector<PartType> parts_;
  std::vector<System> systems_;
  std::vector<CommandType> commands_;
  std::vector<const SourceType*> source_types_;
  std::vector<const NodeType*> node_types_;
  std::vector<const ScriptCommand*> script_commands_;
  std::vector<void (*)(PackCheck&)> pack_checks_;
};

// The built-in parts, systems and commands. A game adds its own to the result.
Registry StandardRegistry();

}  // namespace phalanx
