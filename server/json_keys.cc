#include "server/json_keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/spelling.h"

namespace phalanx {

JsonKeys::JsonKeys(const Json& json, const std::string& example) : json_(json) {
  if (!json.is_object()) status_ = BadInput("the body must be a JSON object, such as " + example);
}

const Json* JsonKeys::Take(const std::string& key) {
  known_.push_back(key);
  return FindMember(json_, key);
}

template <class T>
void JsonKeys::ReadAs(const std::string& key, T& value, const char* kind) {
  const Json* given = Take(key);
  if (given == nullptr) return;
  if (const T* typed = given->get_ptr<const T*>()) {
    value = *typed;
  } else {
    status_.Update(BadInput(fmt::format("{} must be {}", Quote(key), kind)));
  }
}

void JsonKeys::Read(const std::string& key, std::string& value) { ReadAs(key, value, "a string"); }
void JsonKeys::Read(const std::string& key, bool& value) { ReadAs(key, value, "true or false"); }
void JsonKeys::Read(const std::string& key, std::vector<Json>& value) {
  ReadAs(key, value, "a list");
}

void JsonKeys::Read(const std::string& key, std::optional<uint64_t>& value, uint64_t least,
                    uint64_t most) {
  const Json* given = Take(key);
  if (given == nullptr) return;
  std::optional<uint64_t> number;
  if (given->is_number_integer() && (given->is_number_unsigned() || given->get<int64_t>() >= 0))
    number = given->get<uint64_t>();
  if (number && *number >= least && *number <= most) {
    value = number;
  } else {
    status_.Update(
        BadInput(fmt::format("{} must be a whole number from {} to {}", Quote(key), least, most)));
  }
}

absl::Status JsonKeys::Finish() const {
  PHALANX_RETURN_IF_ERROR(status_);
  for (const auto& [key, value] : json_.items()) {
    if (std::ranges::find(known_, key) == known_.end())
      return BadInput("unknown key " + Quote(key) + Suggest(key, known_));
  }
  return absl::OkStatus();
}

}  // namespace phalanx
