#include "bake/scenario/armies.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/spelling.h"

namespace phalanx {
namespace {

void NameTeams(const SourceNode& scenario, Binder& binder, Pack& pack, Diagnostics& diagnostics) {
  for (const char* list : {"slot", "army", "structure"}) {
    for (const SourceNode& entry : scenario.EntriesOf(list)) {
      const SourceNode* team = entry.Find("team");
      if (team == nullptr || team->text.empty() || binder.Find(Team::kTable, team->text)) continue;
      // A misspelt name would make walls that are everyone's enemy.
      const std::string suggestion = Suggest(team->text, binder.NamesIn(Team::kTable));
      if (std::string_view(list) == "structure" && suggestion.ends_with('?'))
        diagnostics.Error(team->place, fmt::format("the team {} has no slot and no army{}",
                                                   Quote(team->text), suggestion));
      if (pack.teams.size() == kMaxTeams) {
        diagnostics.Error(team->place, fmt::format("the team {} passes the limit of {} teams",
                                                   Quote(team->text), kMaxTeams));
      }
      binder.Name(Team::kTable, *team, pack.teams.Append({pack.AddText(team->text)}).index);
    }
  }
}

void BindSlots(const SourceNode& scenario, Binder& binder, Pack& pack, Diagnostics& diagnostics) {
  const std::span<const SourceNode> slots = scenario.EntriesOf("slot");
  if (const uint32_t most = MaxSlots(pack.rules()); slots.size() > most) {
    const char* cure = most < kMaxSlots ? "; `rules = 2` allows more" : "";
    diagnostics.Error(slots[most].place,
                      fmt::format("this passes the limit of {} slots{}", most, cure));
    return;
  }
  binder.BindRows(slots, Slot::kTable);
  std::vector<uint32_t> seats(pack.teams.size());
  for (uint32_t row = 0; row < slots.size(); ++row) {
    Slot& slot = pack.slots[row];
    if (!slot.team) continue;
    const uint32_t seat = ++seats[slot.team.index];
    if (slot.name.count == 0) {
      slot.name = pack.AddText(fmt::format("{}-{}", pack.Read(pack.teams[slot.team].name), seat));
    }
  }
  for (uint32_t team = 0; team < seats.size(); ++team) {
    if (seats[team] == 0)
      pack.slots.push_back({.name = pack.teams[team].name, .team = Ref<Team>::At(team)});
  }
  for (uint32_t row = 0; row < pack.slots.rows(); ++row) {
    const std::string name(pack.Read(pack.slots[row].name));
    const Place& place = row < slots.size() ? slots[row].place : scenario.place;
    if (!name.empty()) binder.Name(Slot::kTable, SourceNode::Scalar("name", name, place), row);
  }
}

// Any name creates a team, so a misspelt name shows only as a team with no agents.
void CatchMisspeltTeams(const SourceNode& scenario, const Pack& pack, Diagnostics& diagnostics) {
  const std::span<const SourceNode> slots = scenario.EntriesOf("slot");
  std::vector<std::string> fielded;
  for (const Army& army : pack.armies) fielded.emplace_back(pack.Read(pack.teams[army.team].name));
  for (uint32_t row = 0; row < slots.size(); ++row) {
    const std::string_view team = pack.Read(pack.teams[pack.slots[row].team].name);
    const std::string suggestion = Suggest(team, fielded);
    const auto has_hero = [&](const Slot& slot) {
      return slot.team == pack.slots[row].team && slot.hero;
    };
    if (std::ranges::find(fielded, team) == fielded.end() && suggestion.ends_with('?') &&
        std::ranges::none_of(pack.slots, has_hero)) {
      diagnostics.Error(
          slots[row].Find("team")->place,
          fmt::format("the team {} has no army and no hero{}", Quote(team), suggestion));
    }
  }
}

}  // namespace

void BindArmies(const SourceNode& scenario, Binder& binder, Pack& pack, Diagnostics& diagnostics) {
  NameTeams(scenario, binder, pack, diagnostics);
  if (pack.teams.size() > kMaxTeams) return;
  BindSlots(scenario, binder, pack, diagnostics);

  const std::span<const SourceNode> armies = scenario.EntriesOf("army");
  binder.BindRows(armies, Army::kTable);
  for (uint32_t row = 0; row < armies.size(); ++row) {
    Army& army = pack.armies[row];
    army.has_target = armies[row].Find("target") != nullptr;
    const auto first_slot = std::ranges::find(pack.slots, army.team, &Slot::team);
    if (!army.slot) army.slot = Ref<Slot>::At(first_slot - pack.slots.begin());
  }
  if (!diagnostics.ok()) return;
  CatchMisspeltTeams(scenario, pack, diagnostics);
  if (pack.AgentCapacity() == 0) {
    diagnostics.Error(scenario.place,
                      "has nobody in it; add an [[army]] with team, unit, count and at, or a "
                      "`reserve` for those who come later");
  }
}

void FindOwnersOfSites(Pack& pack) {
  for (Site& site : pack.sites) {
    const auto first_slot = std::ranges::find(pack.slots, site.team, &Slot::team);
    if (!site.slot && first_slot != pack.slots.end())
      site.slot = Ref<Slot>::At(first_slot - pack.slots.begin());
  }
}

}  // namespace phalanx
