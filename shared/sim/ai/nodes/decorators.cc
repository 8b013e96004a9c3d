// The nodes with one child, and the plain leaves that go with them.

#include <utility>

#include "sim/ai/compiled_trees.h"
#include "sim/ai/mind.h"
#include "sim/ai/nodes/node_types.h"
#include "sim/core/state.h"

namespace phalanx {
namespace {

using enum Status;

constexpr Purpose kChance("chance");

template <Status kForSuccess, Status kForFailure>
Status Translate(Mind& mind, const Node& node) {
  const Status status = mind.Run(*node.first_child());
  return status == kSuccess ? kForSuccess : status == kFailure ? kForFailure : status;
}

Status KeepRunning(Mind& mind, const Node& node) {
  return mind.Run(*node.first_child()) == kFailure ? kFailure : kRunning;
}

// Repeat goes again after a success, and Retry after a failure. A child that starts and ends in one
// evaluation ends that evaluation, so an endless loop cannot stall the tick.
template <Status kAgain>
Status Loop(Mind& mind, const Node& node) {
  const int32_t limit = mind.Int(node.ports[0]);
  uint8_t& child_running = mind.memory[node.state + 4];
  auto count = mind.Load<int32_t>(node.state);
  const auto goes_on = [&] { return limit == -1 || count < limit; };
  while (goes_on()) {
    const Status status = mind.Run(*node.first_child());
    const bool was_running = std::exchange(child_running, status == kRunning ? 1 : 0) != 0;
    if (status != kAgain) return status;
    mind.Store(node.state, ++count);
    if (!was_running && goes_on()) return kRunning;
  }
  return kAgain;
}

uint32_t TickAfter(const Mind& mind, int64_t milliseconds) {
  return (mind.clock.now +
          (std::max<int64_t>(milliseconds, 0) * mind.clock.rate.per_second + 999) / 1000)
      .count;
}

// Whether the milliseconds in a node's first port have passed since it started.
bool TimeIsUp(const Mind& mind, const Node& node) {
  if (mind.Load<uint32_t>(node.state) == 0)
    mind.Store(node.state, TickAfter(mind, mind.Int(node.ports[0])));
  return mind.clock.now.count >= mind.Load<uint32_t>(node.state);
}

Status Timeout(Mind& mind, const Node& node) {
  return mind.Int(node.ports[0]) > 0 && TimeIsUp(mind, node) ? kFailure
                                                             : mind.Run(*node.first_child());
}

Status Delay(Mind& mind, const Node& node) {
  return TimeIsUp(mind, node) ? mind.Run(*node.first_child()) : kRunning;
}

Status Sleep(Mind& mind, const Node& node) { return TimeIsUp(mind, node) ? kSuccess : kRunning; }

Status Cooldown(Mind& mind, const Node& node) {
  if (mind.clock.now.count < mind.Load<uint32_t>(node.kept)) return kFailure;
  const Status status = mind.Run(*node.first_child());
  if (status == kSuccess) mind.Store(node.kept, TickAfter(mind, mind.Int(node.ports[0])));
  return status;
}

Status RunOnce(Mind& mind, const Node& node) {
  uint8_t& result = mind.memory[node.kept];  // 1 for success and 2 for failure.
  if (result != 0) return mind.Read(node.ports[0]) != 0 ? kSkipped : StatusOf(result == 1);
  const Status status = mind.Run(*node.first_child());
  if (status == kSuccess || status == kFailure) result = status == kSuccess ? 1 : 2;
  return status;
}

Status ByChance(Mind& mind, const Node& node) {
  if (std::exchange(mind.memory[node.state], 1) == 0) {
    const Fixed roll = mind.clock.dice.Fraction(mind.agents.id[mind.row].raw, kChance,
                                                mind.state.Get<CompiledTrees>().RowOf(node));
    if (roll >= mind.Number(node.ports[0])) return kFailure;
  }
  return mind.Run(*node.first_child());
}

template <Status kStatus>
Status Always(Mind& /*mind*/, const Node& /*node*/) {
  return kStatus;
}

constexpr PortType kCycles[] = {{"num_cycles", ValueType::kInt, "-1", "How often; -1 for ever"}};
constexpr PortType kAttempts[] = {
    {"num_attempts", ValueType::kInt, "-1", "How often; -1 for ever"}};
constexpr PortType kMsec[] = {{"msec", ValueType::kInt, nullptr, "Milliseconds"}};
constexpr PortType kDelay[] = {{"delay_msec", ValueType::kInt, nullptr, "Milliseconds"}};
constexpr PortType kThenSkip[] = {{"then_skip", ValueType::kBool, "true",
                                   "Afterwards it is skipped, and does not repeat its result"}};
constexpr PortType kProbability[] = {{"probability", ValueType::kNumber, nullptr, "From 0 to 1"}};

constexpr NodeType Decorator(std::string_view names, std::string_view doc,
                             Status (*run)(Mind&, const Node&),
                             std::span<const PortType> ports = {}, uint8_t state_bytes = 0,
                             uint8_t kept_bytes = 0) {
  return {names, NodeKind::kDecorator, doc, run, ports, state_bytes, kept_bytes, 1, 1};
}

constexpr NodeType kDecoratorNodes[] = {
    Decorator("Inverter", "Swaps success and failure", Translate<kFailure, kSuccess>),
    Decorator("ForceSuccess ReturnSuccess", "Succeeds when its child ends",
              Translate<kSuccess, kSuccess>),
    Decorator("ForceFailure ReturnFailure", "Fails when its child ends",
              Translate<kFailure, kFailure>),
    Decorator("Repeat Repeater", "Runs its child again while it succeeds", Loop<kSuccess>, kCycles,
              5),
    Decorator("RetryUntilSuccessful UntilSuccess RetryUntilSuccesful",
              "Runs its child again while it fails", Loop<kFailure>, kAttempts, 5),
    Decorator("KeepRunningUntilFailure UntilFailure", "Is running until its child fails",
              KeepRunning),
    Decorator("RandomProbability", "Runs its child by chance, and otherwise fails", ByChance,
              kProbability, 1),
    Decorator("Timeout", "Halts its child and fails if that runs for too long", Timeout, kMsec, 4),
    Decorator("Delay", "Waits, and then runs its child", Delay, kDelay, 4),
    Decorator("Cooldown", "Fails for a time after its child has succeeded", Cooldown, kMsec, 0, 4),
    Decorator("RunOnce", "Runs its child to its end once in the agent's life", RunOnce, kThenSkip,
              0, 1),
    ForEither(
        {"Sleep", NodeKind::kAction, "Is running for a time, and then succeeds", Sleep, kMsec, 4}),
    ForEither({"AlwaysSuccess", NodeKind::kAction, "Succeeds", Always<kSuccess>}),
    ForEither({"AlwaysFailure", NodeKind::kAction, "Fails", Always<kFailure>}),
};

}  // namespace

std::span<const NodeType> DecoratorNodes() { return kDecoratorNodes; }

}  // namespace phalanx
