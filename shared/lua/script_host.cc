#include "lua/script_host.h"

#include <algorithm>

#include "lua/lua_call.h"
#include "sim/core/events.h"
#include "sim/core/standard_commands.h"

namespace phalanx {
namespace {

constexpr int kMostNotesPerTick = 20;

std::vector<Command> AnswersFor(const State& state) {
  std::vector<Command> answers;
  const std::vector<PendingLuaCall> calls = PendingLuaCalls(state, ScriptHost::kMostCallsPerTick);
  if (calls.empty()) return answers;
  const Scripts& scripts = state.Get<Scripts>();
  std::vector<OwnedValue> variables;
  variables.reserve(scripts.variables.size());
  for (const ScriptValue value : scripts.variables) variables.push_back(ToOwned(scripts, value));
  int64_t steps = 0;
  for (const PendingLuaCall& lua_call : calls) {
    if (steps < ScriptHost::kMostStepsPerTick)
      steps += RunLuaCall(state, lua_call, variables, answers);
  }
  return answers;
}

bool IsPowerOfTen(uint64_t number) {
  while (number % 10 == 0) number /= 10;
  return number == 1;
}

}  // namespace

uint64_t ScriptHost::Advance(World& world, std::vector<Command>& commands, TickObserver* observer) {
  if (!world.pack().script.lua.empty()) {
    if (observer != nullptr) observer->Starting("lua");
    std::erase_if(commands,
                  [](const Command& command) { return Is(command, CommandCode::kAnswer); });
    const std::vector<Command> answers = AnswersFor(world.state());
    commands.insert(commands.begin(), answers.begin(), answers.end());
  }
  const uint64_t hash = world.Advance(commands, observer);
  if (log_ && !world.pack().script.file.empty()) LogReports(world);
  return hash;
}

uint64_t ScriptHost::Advance(World& world, TickObserver* observer) {
  std::vector<Command> commands;
  return Advance(world, commands, observer);
}

// A trigger can fail on every tick, so a line's faults are logged only at each power of ten.
void ScriptHost::LogReports(const World& world) {
  const ScriptTables& script = world.pack().script;
  int notes = 0;
  world.Get<Events<ScriptReport>>().ForEach([&](const ScriptReport& report) {
    const bool fault = report.kind != ScriptReport::Kind::kNote;
    const uint64_t times = fault ? ++faults_of_line_[report.line] : 1;
    if (fault ? !IsPowerOfTen(times) : ++notes > kMostNotesPerTick) return;
    std::string line = std::string(script.Read(script.file[0].path)) + ":" +
                       std::to_string(report.line) + ": tick " +
                       std::to_string(world.tick().count) + ": ";
    if (report.kind == ScriptReport::Kind::kStopped)
      line += "`" + std::string(script.Read(script.blocks[report.block].label)) + "` is stopped: ";
    line += report.text;
    if (times > 1) line += " (" + std::to_string(times) + " times so far)";
    // The line may hold a player's name, so control characters are blanked.
    std::ranges::replace_if(line, [](uint8_t c) { return c < ' '; }, ' ');
    log_(fault, line);
  });
}

}  // namespace phalanx
