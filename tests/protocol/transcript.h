#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "net/channels.h"

namespace phalanx::protocol {

enum class Lane : uint8_t { kUnreliable, kReliable, kBulk };

// One message, as the client's end of a connection sent it or received it.
struct Exchange {
  uint16_t step = 0;
  uint8_t client = 0;
  bool from_server = false;
  Lane lane = Lane::kReliable;
  std::vector<uint8_t> bytes;

  // The name of its table in the schema, such as "Hello".
  std::string Kind() const;
  // Queues the message on its lane.
  void SendOn(Channels& channels) const;
};

using Transcript = std::vector<Exchange>;

// A transcript's file is one zstd frame. Each exchange in it is its members in order,
// little-endian, with a 32-bit count before the bytes.
std::vector<uint8_t> SaveTranscript(const Transcript& transcript);
Transcript LoadTranscript(std::span<const uint8_t> file);

}  // namespace phalanx::protocol
