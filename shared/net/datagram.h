#pragma once

#include <array>
#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace phalanx {

// A duration, or a moment on the caller's clock. Protocol logic is told the time and never asks.
// A server's clock counts from the Unix epoch, because tokens do; a client's may start anywhere.
using NetTime = std::chrono::microseconds;

// Unix time that never steps: the wall clock at the first call, plus the steady clock since.
NetTime SteadyUnixTime();

struct Address {
  // The values are those of the netcode standard.
  enum class Family : uint8_t { kV4 = 1, kV6 = 2 };

  Family family = Family::kV4;
  std::array<uint8_t, 16> ip{};  // In network order. IPv4 uses the first four bytes.
  uint16_t port = 0;

  static Address Loopback(Family family, uint16_t port);

  bool IsLoopback() const;
  bool IsWildcard() const { return ip == decltype(ip){}; }
  // The bytes that IP and UDP add to each datagram.
  size_t HeaderBytes() const { return family == Family::kV4 ? 28 : 48; }

  std::string Host() const;      // "127.0.0.1" or "::1".
  std::string ToString() const;  // "127.0.0.1:7777" or "[::1]:7777".

  auto operator<=>(const Address&) const = default;
};

struct AddressHash {
  size_t operator()(const Address& address) const;
};

// Takes a datagram that is going to `peer`, or has come from it. The bytes last only for the call.
using DatagramSink = std::function<void(const Address& peer, std::span<const uint8_t> bytes)>;

// Takes several datagrams for one peer, end to end. Each has `size` bytes, but the last may be
// shorter.
using BurstSink =
    std::function<void(const Address& peer, std::span<const uint8_t> bytes, size_t size)>;

}  // namespace phalanx
