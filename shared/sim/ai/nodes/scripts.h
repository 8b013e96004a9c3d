#pragma once

#include <cstdint>
#include <string_view>

// What the baker and the simulation share of BehaviorTree.CPP's scripts. The baker parses each into
// a branch of ScriptTerm nodes, so a script needs no table, no memory and no interpreter of its
// own.

namespace phalanx {

struct PackCheck;

// What a ScriptTerm does with its children, and with its port `operand`.
enum class TermOperator : uint8_t {
  kNumber,  // The operand is its value, in 65536ths.
  kLoad,
  kStore,  // This and those up to kAdd have one child.
  kIncrease,
  kNegate,
  kNot,
  kAdd,  // This and those up to kChoose have two.
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kEqual,
  kUnequal,
  kLess,
  kAtMost,
  kGreater,
  kAtLeast,
  kAnd,
  kOr,
  kChoose,    // It has three.
  kSequence,  // It has any number, and the value of the last.
};
constexpr std::string_view NamesOf(TermOperator /*unused*/) {
  return "number load store increase negate not add subtract multiply divide remainder equal "
         "unequal less at_most greater at_least and or choose sequence";
}

// The attributes that any node may have. A ScriptGuard's first child is that node, and it has a
// further child for each bit of its port `scripts`, in this order.
enum class GuardScript : uint8_t {
  kFailureIf,
  kSuccessIf,
  kSkipIf,
  kWhile,
  kOnSuccess,
  kOnFailure,
  kPost,
  kOnHalted,
};
constexpr std::string_view NamesOf(GuardScript /*unused*/) {
  return "_failureIf _successIf _skipIf _while _onSuccess _onFailure _post _onHalted";
}

// These nodes reach into their children and into each other, so a pack must have them in shape.
void CheckScriptNodes(PackCheck& check);

}  // namespace phalanx
