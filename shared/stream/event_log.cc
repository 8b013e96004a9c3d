#include "stream/event_log.h"

#include <algorithm>
#include <map>

#include "sim/agents/bodies.h"
#include "sim/core/registry.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

// Calls `visit` with each event of the tick whose agent is in an onlooker's sight.
void ForEachSeenEvent(const State& state, const EventChoice& choice, Onlooker onlooker,
                      const auto& visit) {
  std::vector<uint8_t> records;
  for (const PublicEventType* type : choice) {
    if (type == nullptr) continue;
    records.clear();
    type->gather(state, records);
    for (size_t at = 0; at < records.size(); at += type->size) {
      HeardEvent event{type, state.clock().now};
      std::copy_n(&records[at], type->size, event.record.begin());
      const AgentId agent = event.agent();
      if (agent && !Sees(state, onlooker, agent)) continue;
      if (agent) event.at = state.Get<Bodies>().At(agent.index());
      RenameAgents(type->fields, event.record.data(),
                   [&](AgentId other) { return Sees(state, onlooker, other) ? other : AgentId{}; });
      visit(event, agent ? AllegianceOf(state, agent.index()) : Allegiance{});
    }
  }
}

bool MayHear(const HeardEvent& event, Onlooker onlooker, Allegiance allegiance) {
  if (event.agent()) return IsIn(event.type->audience, onlooker, allegiance);
  // With no agent it has no owner or team, so a secret goes to no player.
  return event.type->audience == Audience::kSeen || !onlooker.team;
}

}  // namespace

EventChoice ChooseEvents(const Registry& registry, std::span<const std::string> names) {
  EventChoice choice;
  for (const std::string& name : names.first(std::min(names.size(), kMostEventTypes))) {
    const PublicEventType* type = registry.FindEvent(name);
    choice.push_back(std::ranges::count(choice, type) == 0 ? type : nullptr);
  }
  return choice;
}

std::vector<HeardEvent> HearEvents(const State& state, const EventChoice& choice,
                                   Onlooker onlooker) {
  std::vector<HeardEvent> events;
  ForEachSeenEvent(state, choice, onlooker, [&](const HeardEvent& event, Allegiance allegiance) {
    if (MayHear(event, onlooker, allegiance)) events.push_back(event);
  });
  return events;
}

void EventLog::Note(const State& state, const EventChoice& choice, std::optional<uint8_t> eyes) {
  if (std::exchange(noted_, state.clock().now) == state.clock().now) return;  // It is paused.
  ForEachSeenEvent(state, choice, {.team = eyes}, [&](const HeardEvent& event, Allegiance whose) {
    entries_.push_back({event, whose});
  });
}

std::vector<uint8_t> EventLog::Write(const TeamView& view, const EventChoice& choice,
                                     Onlooker onlooker, const Camera& camera, size_t budget) const {
  if (entries_.empty()) return {};
  std::vector<wire::EventHead> heads;
  std::vector<uint8_t> records;
  const auto rename = [&view](AgentId agent) { return view.NameOf(agent); };
  for (size_t kind = 0; kind < choice.size(); ++kind) {
    for (const auto& [event, allegiance] : entries_) {
      if (event.type != choice[kind] || !MayHear(event, onlooker, allegiance)) continue;
      if (event.agent() &&
          !(rename(event.agent()) && Within(event.at.xy() - camera.centre, camera.radius))) {
        continue;
      }
      if (heads.size() * sizeof heads[0] + records.size() >= budget) break;
      heads.emplace_back(event.tick.count, event.at.x.raw, event.at.y.raw, event.at.z.raw,
                         static_cast<uint16_t>(kind), static_cast<uint16_t>(event.type->size));
      auto record = event.record;
      RenameAgents(event.type->fields, record.data(), rename);
      records.insert(records.end(), record.begin(), record.begin() + event.type->size);
    }
  }
  if (heads.empty()) return {};
  return WriteMessage(wire::CreateEventsDirect, &heads, &records);
}

bool ReadEvents(const wire::Events& message, const EventChoice& choice,
                std::vector<HeardEvent>& events) {
  std::span<const uint8_t> records = BytesOf(message.records());
  std::multimap<uint32_t, HeardEvent> by_tick;
  for (const wire::EventHead* head : *message.heads()) {
    if (head->kind() >= choice.size() || choice[head->kind()] == nullptr ||
        head->size() > records.size()) {
      return false;
    }
    HeardEvent event{choice[head->kind()], {head->tick()}, {{head->x()}, {head->y()}, {head->z()}}};
    // Another release's record may be longer or shorter.
    std::copy_n(records.begin(), std::min<size_t>(head->size(), event.type->size),
                event.record.begin());
    records = records.subspan(head->size());
    by_tick.emplace(head->tick(), event);
  }
  for (const auto& [tick, event] : by_tick) events.push_back(event);
  return true;
}

}  // namespace phalanx
