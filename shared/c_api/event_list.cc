#include "c_api/event_list.h"

#include "scene/scene_builder.h"
#include "sim/core/registry.h"
#include "stream/messages.h"

namespace phalanx::c_api {
namespace {

double ValueOf(const Field& field, int64_t raw) {
  switch (field.type) {
    case FieldType::kFixed:
      return static_cast<double>(raw) / Fixed::kOne;
    case FieldType::kAngle:
      return static_cast<double>(raw) * 360 / Angle::kTurn;
    case FieldType::kRef:
      return raw == Ref<Unit>::kNone ? PHALANX_NONE : static_cast<double>(raw);
    case FieldType::kU64:
      return static_cast<double>(static_cast<uint64_t>(raw));
    default:
      return static_cast<double>(raw);
  }
}

}  // namespace

void EventList::Clear() {
  events_.clear();
  texts_.clear();
  values_.clear();
}

phalanx_event& EventList::Add(uint32_t kind, Tick tick, std::string_view name,
                              std::string_view text) {
  return events_.emplace_back(phalanx_event{.name = KeepString(name),
                                            .text = KeepString(text),
                                            .kind = kind,
                                            .tick = tick.count,
                                            .agent = PHALANX_NONE});
}

void EventList::SetValuesOfLast(std::vector<double> values) {
  events_.back().value_count = static_cast<uint32_t>(values.size());
  events_.back().values = values_.emplace_back(std::move(values)).data();
}

void EventList::AddBattleEvent(const ReceivedEvent& event) {
  phalanx_event& added = Add(PHALANX_EVENT_BATTLE, event.tick, event.type->name, "");
  added.agent = event.agent().raw;
  std::ranges::copy(ToFloats(event.at), added.position);
  std::vector<double> values;
  AppendValues(event.type->fields, event.record.data(), values);
  SetValuesOfLast(std::move(values));
}

std::vector<std::string> EventNames(const char* names, const Registry& registry) {
  std::vector<std::string> list;
  for (const std::string_view name : SplitNames(names != nullptr ? names : "")) {
    if (name.empty()) continue;
    if (registry.FindEvent(name) == nullptr)
      throw UsageError{PHALANX_ERROR_ARGUMENT, "there is no event '" + std::string(name) + "'"};
    list.emplace_back(name);
  }
  Require(list.size() <= kMostEventTypes, PHALANX_ERROR_ARGUMENT, "the limit is 64 events");
  return list;
}

void AppendValues(std::span<const Field> fields, const uint8_t* record,
                  std::vector<double>& values) {
  for (const Field& field : fields) {
    for (uint32_t i = 0; i < field.count; ++i)
      values.push_back(ValueOf(field, field.Read(record, i)));
  }
}

}  // namespace phalanx::c_api
