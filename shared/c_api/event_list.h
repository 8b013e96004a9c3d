#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "c_api/boundary.h"
#include "stream/event_log.h"

namespace phalanx::c_api {

// The events of a client's last poll, and the memory of the strings that it has given out since.
class EventList {
 public:
  void Clear();
  // Copies a string for the caller.
  const char* KeepString(std::string_view text) { return texts_.emplace_back(text).c_str(); }

  phalanx_event& Add(uint32_t kind, Tick tick, std::string_view name, std::string_view text);
  void AddBattleEvent(const ReceivedEvent& event);
  void SetValuesOfLast(std::vector<double> values);

  const std::vector<phalanx_event>& events() const { return events_; }

 private:
  std::vector<phalanx_event> events_;
  std::deque<std::string> texts_;
  std::deque<std::vector<double>> values_;
};

// The names in an options' `events`. It throws UsageError for one that the registry lacks.
std::vector<std::string> EventNames(const char* names, const Registry& registry);

// Appends the values of some fields of a record, in metres, seconds and degrees.
void AppendValues(std::span<const Field> fields, const uint8_t* record,
                  std::vector<double>& values);

}  // namespace phalanx::c_api
