#include "stream/protocol_range.h"

#include <algorithm>

namespace phalanx {

std::string ProtocolRange::InWords() const {
  if (oldest == latest) return "protocol " + std::to_string(latest);
  return "protocols " + std::to_string(oldest) + " to " + std::to_string(latest);
}

std::optional<uint32_t> Negotiate(ProtocolRange client, ProtocolRange server) {
  const uint32_t highest = std::min(client.latest, server.latest);
  if (!client.Has(highest) || !server.Has(highest)) return std::nullopt;
  return highest;
}

}  // namespace phalanx
