#include "bake/scripts/script_compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bake/bind/rules_choice.h"
#include "bake/read/text.h"
#include "bake/scripts/statements.h"
#include "io/spelling.h"
#include "lua/sandbox.h"
#include "sim/core/registry.h"
#include "sim/script/triggers.h"

namespace phalanx {
namespace {

constexpr std::string_view kScriptFormat = "1";
constexpr uint32_t kMostBlocks = 4096;

bool StartsBlock(const ScriptTokens& tokens) {
  return (tokens.Sees("block") || tokens.Sees("on") || tokens.Sees("once")) && !tokens.Sees("=", 1);
}

// A two-pass compiler from script text to bytecode. The first pass collects declarations, so that a
// name may be used above its declaration.
class ScriptCompiler {
 public:
  ScriptCompiler(ScriptSource& source, ScriptSymbols& names, Diagnostics& diagnostics)
      : source_(source), names_(names), script_(names.pack().script), diagnostics_(diagnostics) {}

  void Run() {
    int depth = 0;
    for (ScriptLine& line : source_.lines) {
      ScriptTokens& tokens = line.tokens;
      const bool declares = tokens.Sees("block") || (depth == 0 && !StartsBlock(tokens));
      if (StartsBlock(tokens)) depth = 0;
      for (const std::string_view word : {"block", "on", "once", "if", "while", "repeat", "for"})
        depth += tokens.Sees(word) ? 1 : 0;
      if (tokens.Sees("end") && depth > 0) --depth;
      if (declares) Attempt(line, [&] { Declare(line); });
    }
    CheckLuaFile();

    for (ScriptLine& line : source_.lines) {
      line.tokens.Rewind();
      if (StartsBlock(line.tokens)) {
        FinishBlock();
        Attempt(line, [&] { OpenBlock(line); });
      } else if (block_ && !block_->finished()) {
        Attempt(line, [&] { block_->Compile(line); });
      }
    }
    FinishBlock();
    for (const auto& [line, cause] : errors_) diagnostics_.Error(source_.file.AtLine(line), cause);
  }

 private:
  void Attempt(const ScriptLine& line, const auto& work) {
    try {
      if (errors_.size() < Diagnostics::kMaxListed) work();
    } catch (const ScriptError& error) {
      errors_.emplace(line.number, error.cause);
    }
  }

  void Declare(ScriptLine& line) {
    ScriptTokens& tokens = line.tokens;
    if (tokens.Accept("block")) {
      DeclareBlock(line);
    } else if (tokens.Accept("var")) {
      DeclareVariable(tokens);
    } else if (tokens.Accept("lua")) {
      DeclareLua(line);
    } else if (tokens.Accept("group")) {
      do {
        tokens.ExpectWord("the group's name");
      } while (tokens.Accept(","));
    } else if (tokens.Accept("format")) {
      if (tokens.Take().text != kScriptFormat)
        throw ScriptError{fmt::format("this program reads scripts of format {}", kScriptFormat)};
    } else if (tokens.Sees("end")) {
      throw ScriptError{"this `end` has nothing to close"};
    } else {
      tokens.Check();
      const std::string word = tokens.Peek().text;
      const std::string near =
          Suggest(word, std::vector<std::string>{"block", "on", "once", "var", "group", "lua"});
      throw ScriptError{
          fmt::format("{} is outside any block{}", Quote(word),
                      near.ends_with('?') ? near : "; put it between `on start` and `end`")};
    }
    tokens.Check();
    tokens.ExpectEnd();
  }

  void ReadParameters(ScriptTokens& tokens, std::vector<ScriptParameter>& parameters) {
    if (!tokens.Accept("(")) return;
    while (!tokens.Accept(")")) {
      const std::string name = tokens.ExpectWord("a parameter's name, or ')',");
      if (std::ranges::count(parameters, name, &ScriptParameter::name) > 0)
        throw ScriptError{fmt::format("there are two parameters called {}", Quote(name))};
      if (parameters.size() == ScriptBlock::kMostVariables)
        throw ScriptError{"there are too many parameters"};
      parameters.push_back({names_.Keep(name), ScriptType::kNothing});
      if (!tokens.Accept(":"))
        throw ScriptError{fmt::format("the parameter needs a type, as in `{}: number`", name)};
      parameters.back().type = ReadType(tokens);
      tokens.Accept(",");
    }
  }

  Ref<ScriptBlock> AddBlock(std::string_view name) {
    if (script_.blocks.size() == kMostBlocks)
      throw ScriptError{fmt::format("this passes the limit of {} blocks", kMostBlocks)};
    return script_.blocks.Append({names_.AddText(name)});
  }

  void DeclareBlock(ScriptLine& line) {
    const std::string name = line.tokens.ExpectWord("the block's name");
    Callable& block = blocks_[line.number];
    block = {.name = name, .opcode = Opcode::kCall, .row = AddBlock(name).index};
    Attempt(line, [&] { ReadParameters(line.tokens, block.parameters); });
    names_.AddCallable(block);
  }

  void DeclareVariable(ScriptTokens& tokens) {
    const ScriptText label = names_.AddText(tokens.Peek().text);
    const ScriptExpression value = ReadVariable(names_, tokens, script_.variables.rows(), true);
    const std::optional<ScriptValue> constant = value.Constant();
    if (!constant)
      throw ScriptError{
          "outside a block a variable starts from a plain value; set it in `on start`"};
    // Troops start as one agent or none, and can become anything later.
    if (value.type == ScriptType::kTroops ||
        (value.type == ScriptType::kPhrase && constant->bits != 0))
      throw ScriptError{
          "outside a block a variable cannot be troops, or a phrase with a first value"};
    script_.variables.push_back({label, value.type, constant->bits});
  }

  void DeclareLua(ScriptLine& line) {
    ScriptTokens& tokens = line.tokens;
    if (tokens.Peek().kind == ScriptToken::Kind::kText) {
      if (lua_line_ != 0)
        throw ScriptError{fmt::format("the Lua file is already named on line {}", lua_line_)};
      lua_line_ = line.number;
      lua_path_ = tokens.Take().text;
      return;
    }
    Callable function{.name = tokens.ExpectWord("a file in quotes, or a function's name,"),
                      .opcode = Opcode::kLua,
                      .row = script_.lua.rows()};
    Attempt(line, [&] {
      ReadParameters(tokens, function.parameters);
      if (tokens.Accept("->")) function.result = ReadType(tokens);
    });
    names_.AddCallable(function);
    script_.lua.push_back({names_.AddText(function.name),
                           static_cast<uint32_t>(function.parameters.size()), function.result});
    lua_functions_[line.number] = function.name;
  }

  void CheckLuaFile() {
    if (lua_line_ == 0) {
      for (const auto& [line, name] : lua_functions_)
        errors_.emplace(line, "no Lua file is named; add a line such as lua \"mission.lua\"");
      return;
    }
    const std::string path = ResolvePath(source_.folder, lua_path_);
    if (!IsInside(path, source_.folder.empty() ? "." : source_.folder)) {
      errors_.emplace(lua_line_, "the Lua file must be in the script's folder, or below it");
      return;
    }
    script_.file[0].lua_path = names_.AddText(lua_path_);
    const std::optional<std::string> text = ReadText(path, diagnostics_);
    if (!text) return;
    script_.file[0].lua_source = names_.AddText(*text);
    const LuaInspection inspection = InspectLua(*text);
    if (!inspection.error.empty())
      return diagnostics_.Error(Place(path).AtLine(inspection.line), inspection.error);
    for (const auto& [line, name] : lua_functions_) {
      if (std::ranges::count(inspection.functions, name) > 0) continue;
      errors_.emplace(line, fmt::format("{} has no global function {}{}", lua_path_, Quote(name),
                                        Suggest(name, inspection.functions)));
    }
  }

  void OpenBlock(ScriptLine& line) {
    ScriptTokens& tokens = line.tokens;
    const std::string word = FoldName(tokens.Take().text);
    if (const auto found = blocks_.find(line.number); found != blocks_.end()) {
      block_.emplace(names_, Ref<ScriptBlock>::At(found->second.row), found->second.parameters,
                     word, line.number);
      return;
    }
    const std::string name = tokens.ExpectWord("an event, such as start or kill,");
    Trigger trigger{.once = word == "once"};
    const auto [event, shape] = FindEvent(name, trigger);
    trigger.block = AddBlock(fmt::format("{} {}", word, event));
    if (shape.first_rules > names_.pack().rules())
      throw ScriptError{NeedsRules(name, shape.first_rules)};
    std::vector<ScriptParameter> fields;
    for (const EventField& field : shape.fields) {
      if (field.first_rules <= names_.pack().rules()) fields.push_back({field.name, field.type});
    }
    Attempt(line, [&] { ReadConditions(tokens, fields, trigger); });
    script_.triggers.push_back(trigger);
    block_.emplace(names_, trigger.block, fields, word, line.number);
  }

  // Points a trigger at the event of that name, and gives the event's own spelling and its shape.
  std::pair<std::string, EventShape> FindEvent(const std::string& name, Trigger& trigger) const {
    if (const GameTrigger* own = names_.registry().FindTrigger(name)) {
      trigger.game_event = names_.AddText(own->name);
      return {std::string(own->name), ShapeOf(*own)};
    }
    const std::vector<std::string_view> built_ins = SplitNames(NamesOf(ScriptEvent{}));
    std::vector<std::string> known;
    known.reserve(built_ins.size() + names_.registry().triggers().size());
    for (const std::string_view event : built_ins) {
      const bool has_yielded = names_.registry().FindTrigger(event) != nullptr;
      trigger.event = static_cast<ScriptEvent>(known.size());
      known.push_back(fmt::format("{}{}", has_yielded ? kBuiltInPrefix : "", event));
      if (FoldName(known.back()) == FoldName(name)) return {known.back(), ShapeOf(trigger.event)};
    }
    for (const GameTrigger& own : names_.registry().triggers()) known.emplace_back(own.name);
    throw ScriptError{fmt::format("there is no event {}{}", Quote(name), Suggest(name, known))};
  }

  int64_t ReadConstant(ScriptTokens& tokens, const ScriptParameter& wanted) {
    const auto value =
        ExpressionReader(names_, tokens).Require(wanted, Quote(wanted.name)).Constant();
    if (!value)
      throw ScriptError{"a trigger takes plain values; test variables with `if` in its block"};
    return value->bits;
  }

  void ReadConditions(ScriptTokens& tokens, const std::vector<ScriptParameter>& fields,
                      Trigger& trigger) {
    tokens.Check();
    if (trigger.event == ScriptEvent::kTimer) {
      const int64_t seconds = ReadConstant(tokens, {"timer"});
      if (seconds <= 0 || seconds > 1'000'000 * kScriptOne)
        throw ScriptError{"a timer takes more than 0 seconds, and at most 1,000,000"};
      const int64_t ticks =
          (seconds * names_.pack().rate().per_second + kScriptOne / 2) / kScriptOne;
      trigger.period = static_cast<uint32_t>(std::max<int64_t>(ticks, 1));
    }
    std::vector<std::string> known;
    for (const ScriptParameter& field : fields) {
      if (IsRow(field.type)) known.emplace_back(field.name);
    }
    std::vector<TriggerFilter> filters;
    while (!tokens.AtEnd() && !known.empty()) {
      std::string name = known[0];
      if (tokens.Sees("=", 1) || tokens.Sees("==", 1) || !filters.empty()) {
        name = tokens.ExpectWord("a condition, such as team=red,");
        if (!tokens.Accept("==")) tokens.Expect("=");
      }
      const auto field = std::ranges::find_if(fields, [&](const ScriptParameter& one) {
        return IsRow(one.type) && FoldName(one.name) == FoldName(name);
      });
      if (field == fields.end())
        throw ScriptError{
            fmt::format("this trigger cannot choose by {}{}", Quote(name), Suggest(name, known))};
      const auto index = static_cast<uint32_t>(field - fields.begin());
      if (std::ranges::count(filters, index, &TriggerFilter::field) > 0)
        throw ScriptError{fmt::format("{} is given twice", Quote(name))};
      filters.push_back({index, ReadConstant(tokens, *field)});
      tokens.Accept(",");
    }
    tokens.ExpectEnd();
    trigger.filters = script_.filters.AppendAll(filters);
  }

  void FinishBlock() {
    if (const auto open = block_ ? block_->Finish() : std::nullopt) {
      errors_.emplace(
          open->line,
          fmt::format("an `end` is missing, for this `{}` or for something in it", open->word));
    }
    block_.reset();
  }

  ScriptSource& source_;
  ScriptSymbols& names_;
  ScriptTables& script_;
  Diagnostics& diagnostics_;
  std::map<int, std::string> errors_;  // These three are by line.
  std::map<int, Callable> blocks_;
  std::map<int, std::string> lua_functions_;
  std::optional<BlockCompiler> block_;
  std::string lua_path_;
  int lua_line_ = 0;
};

}  // namespace

std::vector<std::string> GroupsOf(const ScriptSource& source) {
  std::vector<std::string> groups;
  for (const ScriptLine& line : source.lines) {
    if (!line.tokens.Sees("group")) continue;
    for (size_t i = 1; line.tokens.Peek(i).kind == ScriptToken::Kind::kWord; i += 2)
      groups.push_back(line.tokens.Peek(i).text);
  }
  return groups;
}

void CompileScript(ScriptSource& source, ScriptSymbols& names, Diagnostics& diagnostics) {
  ScriptCompiler(source, names, diagnostics).Run();
}

}  // namespace phalanx
