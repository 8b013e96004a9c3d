#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <vector>

#include "state/column_list.h"

namespace phalanx {

class State;

// A kind of event that clients may listen for. Its record starts with the AgentId of whom it is
// about, which decides who may know of it. One about no agent has no owner and no team.
struct PublicEventType {
  static constexpr size_t kMaxBytes = 64;

  std::string_view name;
  Audience audience = Audience::kSeen;
  std::vector<Field> fields;
  uint32_t size = 0;

  // Appends the records of the tick that has just been made, end to end.
  void (*gather)(const State&, std::vector<uint8_t>& records) = nullptr;
  RulesRange rules;

  template <class Record>
  static PublicEventType Of(std::string_view name, Audience audience,
                            void (*gather)(const State&, std::vector<uint8_t>&)) {
    static_assert(std::has_unique_object_representations_v<Record>, "Padding would be sent");
    static_assert(sizeof(Record) <= kMaxBytes);
    return {name, audience, FieldList::Of<Record>(), sizeof(Record), gather};
  }

  template <class Record>
  static void Append(const Record& record, std::vector<uint8_t>& records) {
    records.resize(records.size() + sizeof record);
    std::memcpy(&records[records.size() - sizeof record], &record, sizeof record);
  }
};

}  // namespace phalanx
