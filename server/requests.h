#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/join_desk.h"
#include "program/json.h"
#include "server/options.h"

namespace phalanx {

// What one match is to be.
struct MatchPlan {
  std::string id;
  ScenarioChoice scenario;
  std::optional<uint64_t> seed;
  std::optional<uint32_t> ticks;
  std::vector<JoinRequest> roster;

  // That of the command line.
  static MatchPlan Of(const ServerOptions& options);
};

// The bodies of POST /v1/join and POST /v1/admin/match. What the second leaves out is as in `plan`.
absl::StatusOr<JoinRequest> ParseJoin(const Json& body);
absl::StatusOr<MatchPlan> ParseMatch(const Json& body, MatchPlan plan);

// The answer to a join.
Json GrantJson(const JoinGrant& grant, const JoinDesk& desk);

}  // namespace phalanx
