// The part of ExpressionReader that reads string literals. Placeholders are parsed only here, at
// bake time, so a value that is substituted at run time is never expanded again.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bake/scripts/expressions.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

constexpr auto kTextMarks = std::to_array<std::string_view>({"{{", "LUA<<", "<<"});

void RequireWritable(const ScriptExpression& value) {
  if (value.type == ScriptType::kPhrase)
    throw ScriptError{"an @key cannot be part of a text, as only a client can look it up"};
}

}  // namespace

ScriptExpression ExpressionReader::Literal(std::string_view words) const {
  if (words.size() > kLongestScriptText)
    throw ScriptError{fmt::format("the text passes the limit of {} bytes", kLongestScriptText)};
  const ScriptText run = names_.AddText(words);
  return ScriptExpression::Of(ScriptValue::Pair(ScriptType::kText, run.first, run.count));
}

ScriptExpression ExpressionReader::Substitute(std::string_view mark, std::string_view inside) {
  ScriptTokens tokens(inside);
  tokens.Check();
  ExpressionReader reader = Deeper(tokens);
  ScriptExpression value;
  if (mark == "LUA<<") {
    const std::string name = tokens.ExpectWord("the name of a Lua function");
    const Callable* function = names_.FindCallable(name);
    if (function == nullptr || function->opcode != Opcode::kLua ||
        function->result == ScriptType::kNothing) {
      throw ScriptError{fmt::format(
          "there is no Lua function {} with a result; declare it with `lua {}() -> text`",
          Quote(name), name)};
    }
    value = reader.ReadCall(*function);
  } else if (mark == "<<") {
    value = reader.Read();
  } else {
    const std::string name = tokens.Peek().text;
    if (tokens.Peek().kind != ScriptToken::Kind::kWord ||
        tokens.Peek(1).kind != ScriptToken::Kind::kEnd)
      throw ScriptError{"{{ }} holds a variable's name; an expression goes in << >>"};
    if (names_.FindVariable(name) == nullptr) {
      throw ScriptError{fmt::format("there is no variable {}{}", Quote(name),
                                    Suggest(name, names_.VariableNames()))};
    }
    value = reader.ReadName(kAnything);
  }
  tokens.ExpectEnd();
  RequireWritable(value);
  return value;
}

ScriptExpression ExpressionReader::ReadText(std::string_view written) {
  ScriptExpression text{ScriptType::kText};
  int64_t parts = 0;
  std::string plain;
  const auto add = [&](const ScriptExpression& part) {
    text.Add(part);
    ++parts;
  };
  while (!written.empty()) {
    const auto* mark = std::ranges::find_if(
        kTextMarks, [&](std::string_view one) { return written.starts_with(one); });
    if (mark == kTextMarks.end()) {
      const bool escaped = written[0] == '\\' && written.size() > 1;
      plain += !escaped ? written[0] : written[1] == 'n' ? '\n' : written[1];
      written.remove_prefix(escaped ? 2 : 1);
      continue;
    }
    const std::string_view close = *mark == "{{" ? "}}" : ">>";
    const size_t end = written.find(close);
    if (end == std::string_view::npos) {
      throw ScriptError{fmt::format(
          "{} has no closing {}; for the marks themselves, put \\ before them", *mark, close)};
    }
    if (!plain.empty()) add(Literal(plain));
    plain.clear();
    add(Substitute(*mark, written.substr(mark->size(), end - mark->size())));
    written.remove_prefix(end + close.size());
  }
  if (parts == 0) return Literal(plain);
  if (!plain.empty()) add(Literal(plain));
  text.Add(Opcode::kJoin, parts);
  return text;
}

ScriptExpression ExpressionReader::ReadPhrase(const std::string& key) {
  ScriptExpression phrase = Literal(key);
  int64_t parts = 1;
  if (tokens_.Peek().tight && tokens_.Accept("(")) {
    for (; !tokens_.Accept(")"); ++parts) {
      const ScriptExpression argument = Deeper(tokens_).Read();
      RequireWritable(argument);
      phrase.Add(argument);
      tokens_.Accept(",");
    }
  }
  if (Failure cause = CheckPhrase(names_.languages(), key, static_cast<size_t>(parts - 1)))
    throw ScriptError{*std::move(cause)};
  phrase.Add(Opcode::kPhrase, parts);
  phrase.type = ScriptType::kPhrase;
  return phrase;
}

}  // namespace phalanx
