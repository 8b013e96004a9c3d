#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "io/spelling.h"
#include "launch/scenario.h"
#include "launch/slot_name.h"
#include "lua/script_host.h"
#include "phalanx/testing.h"
#include "program/installation.h"
#include "sim/core/extensions.h"
#include "sim/world.h"

namespace phalanx {
namespace {

template <class T>
T ValueOrThrow(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(Message(result.status()));
  return *std::move(result);
}

[[noreturn]] void ThrowUnknown(std::string_view noun, std::string_view name,
                               const std::vector<std::string>& known) {
  throw std::runtime_error(
      fmt::format("there is no {} {}{}", noun, Quote(name), Suggest(name, known)));
}

template <class Type>
size_t IndexNamed(const std::vector<Type>& types, std::string_view name, std::string_view noun) {
  std::vector<std::string> known;
  for (const Type& type : types) {
    if (type.name == name) return known.size();
    known.emplace_back(type.name);
  }
  ThrowUnknown(noun, name, known);
}

// A whole number in the unit of an argument, as its raw value.
int32_t RawOfWhole(const Argument& argument, int32_t whole) {
  using enum Argument::Type;
  if (argument.type == kDegrees) return Angle::FromDegrees(Fixed::FromInt(whole)).raw;
  const bool is_fixed = argument.type == kFixed || argument.type == kX || argument.type == kY;
  return is_fixed ? Fixed::FromInt(whole).raw : whole;
}

std::shared_ptr<const Pack> BakeForTest(const Registry& registry, const std::string& scenario,
                                        const TestOptions& options) {
  if (const Failure failure = CheckNamed(registry)) throw std::runtime_error(*failure);
  if (!options.content.empty()) SetSpareContent(options.content);
  return ValueOrThrow(LoadScenario({.name = scenario, .overrides = options.overrides}, registry));
}

}  // namespace

struct TestBattle::Private {
  Private(Registry own, const std::string& scenario, const TestOptions& options)
      : registry(std::move(own)),
        world(BakeForTest(registry, scenario, options), registry, options.seed) {}

  const Registry registry;
  World world;
  std::vector<Command> commands;
  std::vector<std::string> log;
  ScriptHost host{[this](bool /*warning*/, const std::string& line) { log.push_back(line); }};
};

TestBattle::TestBattle(const Registry& registry, const std::string& scenario,
                       const TestOptions& options)
    : private_(std::make_unique<Private>(registry, scenario, options)) {}

TestBattle::~TestBattle() = default;

Refusal TestBattle::Order(std::string_view slot, std::string_view command,
                          const std::vector<TestArgument>& arguments) {
  const World& world = private_->world;
  const std::vector<CommandType>& types = world.registry().commands();
  const CommandType& type = types[IndexNamed(types, command, "command")];
  Command order{.code = type.code};
  order.set_player_slot(ValueOrThrow(FindSlot(slot, world.pack())));
  for (const TestArgument& given : arguments) IndexNamed(type.arguments, given.name, "argument");
  for (size_t i = 0; i < type.arguments.size(); ++i) {
    const Argument& argument = type.arguments[i];
    const auto given = std::ranges::find(arguments, argument.name, &TestArgument::name);
    if (given == arguments.end()) {
      if (argument.required) throw std::runtime_error(Quote(argument.name) + " is missing");
      order.argument(i) = argument.fallback;
    } else if (!given->is_raw) {
      order.argument(i) = RawOfWhole(argument, given->raw);
    } else if (argument.type == Argument::Type::kDegrees) {
      order.argument(i) = Angle::FromDegrees(Fixed::FromRaw(given->raw)).raw;
    } else {
      order.argument(i) = given->raw;
    }
  }
  const Refusal refusal = world.Check(order);
  if (refusal == Refusal::kNone) private_->commands.push_back(order);
  return refusal;
}

void TestBattle::Step(uint32_t ticks) {
  for (; ticks > 0; --ticks) {
    private_->host.Advance(private_->world, private_->commands);
    private_->commands.clear();
  }
}

double TestBattle::Read(std::string_view column, uint32_t row) const {
  std::vector<std::string> known;
  for (const ColumnView& view : private_->world.columns()) {
    if (view.kind != Rows::kAgents) continue;
    for (const Field& field : view.fields) {
      for (uint32_t element = 0; element < field.count; ++element) {
        if (known.emplace_back(view.Label(field, element)) != column) continue;
        if (row >= view.rows())
          throw std::runtime_error(fmt::format("there is no agent in row {}", row));
        const int64_t raw = field.Read(view.row(row), element);
        if (field.type == FieldType::kAngle) return static_cast<double>(raw) * 360 / Angle::kTurn;
        return static_cast<double>(raw) / (field.type == FieldType::kFixed ? Fixed::kOne : 1);
      }
    }
  }
  ThrowUnknown("column of agents called", column, known);
}

Tick TestBattle::tick() const { return private_->world.tick(); }
uint64_t TestBattle::hash() const { return private_->world.hash(); }
bool TestBattle::ended() const { return private_->world.ended(); }
std::vector<std::string> TestBattle::log() const { return private_->log; }
const State& TestBattle::state() const { return private_->world.state(); }

}  // namespace phalanx
