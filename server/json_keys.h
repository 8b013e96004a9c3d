#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/status.h"
#include "program/json.h"

namespace phalanx {

// Reads the members of a request's object. One that is absent or null leaves its value as it was.
class JsonKeys {
 public:
  // `example` is shown if `json` is not an object. `json` must outlive this.
  JsonKeys(const Json& json, const std::string& example);

  void Read(const std::string& key, std::string& value);
  void Read(const std::string& key, bool& value);
  void Read(const std::string& key, std::vector<Json>& value);
  void Read(const std::string& key, std::optional<uint64_t>& value, uint64_t least, uint64_t most);

  // The first fault. A member that was not read is one.
  absl::Status Finish() const;

 private:
  const Json* Take(const std::string& key);
  template <class T>
  void ReadAs(const std::string& key, T& value, const char* kind);

  const Json& json_;
  std::vector<std::string> known_;
  absl::Status status_;
};

}  // namespace phalanx
