#include "tools/desync_file.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/file.h"
#include "program/json.h"

namespace phalanx {
namespace {

constexpr uint64_t kMaxBytes = 64 << 20;
constexpr uint32_t kVersion = 1;

template <class T>
const T* Member(const Json& object, std::string_view key) {
  const Json* value = FindMember(object, key);
  return value != nullptr ? value->get_ptr<const T*>() : nullptr;
}

std::optional<uint32_t> Count(const Json& object, std::string_view key) {
  const auto* number = Member<uint64_t>(object, key);
  if (number == nullptr || !std::in_range<uint32_t>(*number)) return std::nullopt;
  return static_cast<uint32_t>(*number);
}

}  // namespace

absl::StatusOr<DesyncFile> ReadDesyncFile(const std::string& path) {
  const auto refuse = [&path](std::string_view cause) {
    return BadInput(fmt::format("{}: is not a desync report: {}", path, cause));
  };
  PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes, ReadFile(path, kMaxBytes));
  const absl::StatusOr<Json> json = ParseJson(std::string(bytes.begin(), bytes.end()));
  if (!json.ok()) return refuse(Message(json.status()));
  if (Count(*json, "version") != kVersion) return refuse("its 'version' is not 1");
  const auto* player = Member<std::string>(*json, "player");
  const std::optional<uint32_t> tick = Count(*json, "tick");
  const auto* differences = Member<std::vector<Json>>(*json, "differences");
  if (player == nullptr || !tick || differences == nullptr) {
    return refuse("it needs 'player', 'tick' and 'differences'");
  }

  DesyncFile report{*player, Tick{*tick}};
  for (const Json& found : *differences) {
    const auto* column = Member<std::string>(found, "column");
    const std::optional<uint32_t> row = Count(found, "row");
    const auto* server = Member<std::string>(found, "server");
    const auto* client = Member<std::string>(found, "client");
    if (column == nullptr || !row || server == nullptr || client == nullptr) {
      return refuse("each difference needs 'column', 'row', 'server' and 'client'");
    }
    report.differences.push_back({*column, *row, Count(found, "agent"), *server, *client});
  }
  return report;
}

}  // namespace phalanx
