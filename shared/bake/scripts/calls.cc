// The part of ExpressionReader that matches arguments to parameters.

#include <fmt/core.h>

#include <algorithm>

#include "bake/scripts/expressions.h"
#include "io/spelling.h"

namespace phalanx {

size_t ExpressionReader::ChooseParameter(const Callable& callable, const std::vector<bool>& given) {
  if (tokens_.Peek().kind != ScriptToken::Kind::kWord || !tokens_.Sees("=", 1)) {
    const size_t next = std::find(given.begin(), given.end(), false) - given.begin();
    if (next < given.size()) return next;
    throw ScriptError{fmt::format("{} is one argument too many for `{}`",
                                  Quote(tokens_.Peek().text), callable.Usage())};
  }
  const std::string name = tokens_.Take().text;
  tokens_.Take();
  std::vector<std::string> known;
  known.reserve(given.size());
  for (const ScriptParameter& parameter : callable.parameters) known.emplace_back(parameter.name);
  const size_t index = std::ranges::find(known, FoldName(name), FoldName) - known.begin();
  if (index == known.size()) {
    throw ScriptError{
        fmt::format("{} has no argument {}{}", callable.name, Quote(name), Suggest(name, known))};
  }
  if (given[index]) throw ScriptError{fmt::format("{} is given twice", Quote(name))};
  return index;
}

ScriptExpression ExpressionReader::ReadCall(const Callable& callable) {
  const std::vector<ScriptParameter>& parameters = callable.parameters;
  std::vector<ScriptExpression> arguments(parameters.size(), ScriptExpression::Of({}));
  std::vector<bool> given(parameters.size());
  const bool bracketed = tokens_.Peek().tight && tokens_.Accept("(");
  while (!tokens_.AtEnd() && !tokens_.Sees(")")) {
    const size_t index = ChooseParameter(callable, given);
    const ScriptParameter& parameter = parameters[index];
    const std::string whose = fmt::format("{}: {}", callable.name, parameter.name);
    arguments[index] = Require(parameter, whose);
    given[index] = true;
    tokens_.Accept(",");
    // A constant argument is checked at bake time, so that its error does not wait for the battle.
    const std::optional<ScriptValue> constant = arguments[index].Constant();
    if (!constant || callable.opcode != Opcode::kCommand) continue;
    if (const Failure cause = CheckScriptArgument(names_.pack(), parameter, *constant))
      throw ScriptError{fmt::format("{} {}", whose, *cause)};
  }
  if (bracketed) tokens_.Expect(")");

  ScriptExpression call{callable.result};
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (!given[i] && !parameters[i].optional) {
      throw ScriptError{fmt::format("{} is missing, which is {}; write `{}`",
                                    Quote(parameters[i].name), Described(parameters[i].type),
                                    callable.Usage())};
    }
    call.Add(arguments[i]);
  }
  call.Add(callable.opcode, names_.OperandOf(callable));
  return call;
}

}  // namespace phalanx
