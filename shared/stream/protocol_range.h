#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace phalanx {

// The latest protocol of this release.
inline constexpr uint32_t kProtocolVersion = 2;

// The protocols that one end speaks, with both bounds included. The default is all of this
// release's.
struct ProtocolRange {
  uint32_t oldest = 1;
  uint32_t latest = kProtocolVersion;

  bool Has(uint32_t protocol) const { return protocol >= oldest && protocol <= latest; }
  // "protocol 1", or "protocols 1 to 3".
  std::string InWords() const;
};

// The highest protocol that both ends speak, if there is one.
std::optional<uint32_t> Negotiate(ProtocolRange client, ProtocolRange server);

}  // namespace phalanx
