// The script commands that pace a mission and speak to its players.

#include <algorithm>

#include "sim/core/match_state.h"
#include "sim/core/standard_commands.h"
#include "sim/match/player_commands.h"
#include "sim/script/commands/standard_commands.h"
#include "sim/script/timelines.h"

namespace phalanx {
namespace {

void ScriptWait(ScriptCall& call) {
  const int64_t ticks = (call[0].bits * call.pack.rate().per_second + kScriptOne / 2) / kScriptOne;
  call.wait = std::max<int64_t>(ticks, 1);
}

void ScriptCancel(ScriptCall& call) {
  Scripts& scripts = call.state.Get<Scripts>();
  for (ScriptRun& run : scripts.runs) {
    if (run.block == call.RowOf<ScriptBlock>(0)) scripts.End(run);
  }
  call.steps = scripts.runs.rows() / 16;
}

void ScriptShowMessage(ScriptCall& call) {
  ShowMessage(call, 0, call.state.clock().After(call.Number(2, 6_fx)));
}

void ScriptLog(ScriptCall& call) {
  call.Report(ScriptReport::Kind::kNote, std::string(call.Words(0)));
  call.steps = 200;
}

void ScriptPlay(ScriptCall& call) {
  PlayTimeline(call.state, call.RowOf<Timeline>(0));
  call.steps = 500;
}

template <bool kOpen>
void ScriptGate(ScriptCall& call) {
  SetGate(call.state, call.RowOf<Gate>(0).index, kOpen);
  call.steps = kOpen ? 0 : call.state.setup().agents / 64;
}

void EndBattle(ScriptCall& call, Ref<Team> winner) {
  MatchStatus& status = call.state.Get<Match>().status[0];
  if (status.ending != Ending::kNone) return;
  status.ending = Ending::kScript;
  status.winner = winner;
}

}  // namespace

std::optional<Addressee> AddresseeOf(ScriptCall& call, size_t argument, std::string_view what) {
  if (call[argument].type == ScriptType::kTeam)
    return Addressee{.team = call.RowOf<Team>(argument)};
  if (call[argument].type == ScriptType::kPlayer)
    return Addressee{.slot = call.RowOf<Slot>(argument)};
  if (!call.Has(argument)) return Addressee{};
  call.failure = std::string(what) + " goes to a team or a player";
  return std::nullopt;
}

// An objective replaces the one for the same people. Of other messages the oldest make room.
bool ShowMessage(ScriptCall& call, size_t words, Tick ends) {
  Scripts& scripts = call.state.Get<Scripts>();
  const uint32_t number = ++scripts.counters[0].messages;
  const std::optional<Addressee> to = AddresseeOf(call, words + 1, "a message");
  if (!to) return false;
  const ScriptMessage message{call[words], number,   call.state.clock().now,
                              ends,        to->team, to->slot};
  const auto passes = [](const ScriptMessage& old) { return old.ends != Tick::Never(); };
  if (ends == Tick::Never()) {
    std::erase_if(scripts.messages, [&](const ScriptMessage& old) {
      return !passes(old) && old.team == message.team && old.slot == message.slot;
    });
  } else if (std::ranges::count_if(scripts.messages, passes) >= int64_t{Scripts::kMostMessages}) {
    scripts.messages.erase(std::ranges::find_if(scripts.messages, passes));
  }
  call.steps = 20;
  if (call.Words(words).empty()) return false;
  scripts.messages.push_back(message);
  return true;
}

void RegisterMissionCommands(Registry& registry) {
  using enum ScriptType;
  constexpr bool kOptional = ScriptParameter::kOptional;
  static const std::vector<ScriptCommand> commands = {
      {"wait",
       "Pauses the block, for a tick at least",
       {{"seconds", kNumber, false, 0, 1'000'000}},
       kNothing,
       ScriptWait},
      {"cancel", "Ends every run of a block", {{"block", kBlock}}, kNothing, ScriptCancel},
      {"message",
       "Shows words to a team, a player or everyone, for 6 seconds by default",
       {{"words", kPhrase}, {"to", kTroops, kOptional}, {"seconds", kNumber, kOptional, 1, 3600}},
       kNothing,
       ScriptShowMessage},
      {"objective",
       "Shows words until the next objective for the same people; \"\" clears it",
       {{"words", kPhrase}, {"to", kTroops, kOptional}},
       kNothing,
       [](ScriptCall& call) { ShowMessage(call, 0, Tick::Never()); }},
      {"log", "Writes to the host's log", {{"text", kText}}, kNothing, ScriptLog},
      {"play", "Starts a timeline", {{"timeline", kTimeline}}, kNothing, ScriptPlay},
      {"release",
       "Stops a timeline, or lets go of its last frame",
       {{"timeline", kTimeline}},
       kNothing,
       [](ScriptCall& call) { StopTimeline(call.state, call.RowOf<Timeline>(0)); }},
      {"open", "Opens a gate", {{"gate", kGate}}, kNothing, ScriptGate<true>},
      {"shut", "Shuts a gate", {{"gate", kGate}}, kNothing, ScriptGate<false>},
      {"win",
       "Ends the battle with a winner",
       {{"team", kTeam}},
       kNothing,
       [](ScriptCall& call) { EndBattle(call, call.RowOf<Team>(0)); }},
      {"draw",
       "Ends the battle with none",
       {},
       kNothing,
       [](ScriptCall& call) { EndBattle(call, {}); }},
  };
  AddScriptCommands(registry, commands);
}

}  // namespace phalanx
