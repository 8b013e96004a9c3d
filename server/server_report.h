#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "host/host_options.h"
#include "server/role.h"
#include "stream/phase.h"

namespace phalanx {

// The server as the tick's thread last saw it.
struct ServerReport {
  std::optional<Phase> phase;  // None while it is idle.
  ServerRole role = ServerRole::kOrigin;
  bool draining = false;
  bool full = false;     // It has as many clients as --max-clients allows.
  bool in_sync = false;  // Of a standby.
  uint32_t epoch = 0;    // Of an origin.
  std::string match;
  Tick tick;
  uint64_t hash = 0;
  uint64_t agents = 0;
  HostCounts counts;
  NetTime time{};
  bool loading = false;  // The thread is baking a match or closing one, which may take a while.

  std::string_view PhaseName() const { return phase ? NameOf(*phase) : "idle"; }
  bool IsStuck(NetTime now) const;
  // Why it is not ready for more clients, or null.
  const char* WhyNotReady() const;
};

}  // namespace phalanx
