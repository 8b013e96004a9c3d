#include "stream/event_log.h"

#include <algorithm>
#include <map>

#include "sim/agents/bodies.h"
#include "sim/core/registry.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

// Calls `visit` with each event of the tick whose agent is in an observer's sight.
void ForEachSeenEvent(const State& state, const EventSubscription& subscription, Observer observer,
                      const auto& visit) {
  std::vector<uint8_t> records;
  for (const PublicEventType* type : subscription) {
    if (type == nullptr) continue;
    records.clear();
    type->gather(state, records);
    for (size_t at = 0; at < records.size(); at += type->size) {
      ReceivedEvent event{type, state.clock().now};
      std::copy_n(&records[at], type->size, event.record.begin());
      const AgentId agent = event.agent();
      if (agent && !Sees(state, observer, agent)) continue;
      if (agent) event.at = state.Get<Bodies>().At(agent.index());
      RenameAgents(type->fields, event.record.data(),
                   [&](AgentId other) { return Sees(state, observer, other) ? other : AgentId{}; });
      visit(event, agent ? OwnershipOf(state, agent.index()) : Ownership{});
    }
  }
}

bool MayReceive(const ReceivedEvent& event, Observer observer, Ownership ownership) {
  if (event.agent()) return IsIn(event.type->audience, observer, ownership);
  // With no agent it has no owner or team, so a secret goes to no player.
  return event.type->audience == Audience::kSeen || !observer.team;
}

}  // namespace

EventSubscription SubscribeTo(const Registry& registry, std::span<const std::string> names) {
  EventSubscription subscription;
  for (const std::string& name : names.first(std::min(names.size(), kMostEventTypes))) {
    const PublicEventType* type = registry.FindEvent(name);
    subscription.push_back(std::ranges::count(subscription, type) == 0 ? type : nullptr);
  }
  return subscription;
}

std::vector<ReceivedEvent> VisibleEvents(const State& state, const EventSubscription& subscription,
                                         Observer observer) {
  std::vector<ReceivedEvent> events;
  ForEachSeenEvent(state, subscription, observer,
                   [&](const ReceivedEvent& event, Ownership ownership) {
                     if (MayReceive(event, observer, ownership)) events.push_back(event);
                   });
  return events;
}

void EventLog::Note(const State& state, const EventSubscription& subscription,
                    std::optional<uint8_t> view_team) {
  if (std::exchange(noted_, state.clock().now) == state.clock().now) return;  // It is paused.
  ForEachSeenEvent(
      state, subscription, {.team = view_team},
      [&](const ReceivedEvent& event, Ownership whose) { entries_.push_back({event, whose}); });
}

void EventLog::MoveTo(EventLog& other) {
  constexpr size_t kMostWaiting = size_t{1} << 17;
  if (other.entries_.empty()) {
    other.entries_.swap(entries_);
  } else if (other.entries_.size() < kMostWaiting) {
    other.entries_.insert(other.entries_.end(), entries_.begin(), entries_.end());
  }
  entries_.clear();
}

std::vector<uint8_t> EventLog::Write(const RegionMap& view, const EventSubscription& subscription,
                                     Observer observer, const Camera& camera, size_t budget) const {
  if (entries_.empty() || subscription.empty()) return {};
  std::vector<wire::EventHead> heads;
  std::vector<uint8_t> records;
  const auto rename = [&view](AgentId agent) { return view.NameOf(agent); };
  for (size_t kind = 0; kind < subscription.size(); ++kind) {
    for (const auto& [event, ownership] : entries_) {
      if (event.type != subscription[kind] || !MayReceive(event, observer, ownership)) continue;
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

bool ReadEvents(const wire::Events& message, const EventSubscription& subscription,
                std::vector<ReceivedEvent>& events) {
  std::span<const uint8_t> records = BytesOf(message.records());
  std::multimap<uint32_t, ReceivedEvent> by_tick;
  for (const wire::EventHead* head : *message.heads()) {
    if (head->kind() >= subscription.size() || subscription[head->kind()] == nullptr ||
        head->size() > records.size()) {
      return false;
    }
    ReceivedEvent event{
        subscription[head->kind()], {head->tick()}, {{head->x()}, {head->y()}, {head->z()}}};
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
