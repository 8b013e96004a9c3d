#include "server/addresses.h"

#include <fmt/core.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>

#include <algorithm>
#include <cstring>

#include "io/spelling.h"
#include "net/token.h"
#include "net/udp.h"

namespace phalanx {
namespace {

absl::StatusOr<Address> Resolve(const char* option, const std::string& text) {
  std::string error;
  const std::optional<Address> address = ResolveAddress(text, error);
  if (!address) return BadInput(fmt::format("{} {}: {}", option, Quote(text), error));
  return *address;
}

// A wildcard is no use to a client. It gets this computer's first IPv4 address on a live network.
Address Reachable(const Address& bound) {
  if (!bound.IsWildcard()) return bound;
  Address address = Address::Loopback(Address::Family::kV4, bound.port);
  ifaddrs* interfaces = nullptr;
  if (getifaddrs(&interfaces) != 0) return address;
  for (const ifaddrs* it = interfaces; it != nullptr && address.IsLoopback(); it = it->ifa_next) {
    if (it->ifa_addr == nullptr || it->ifa_addr->sa_family != AF_INET ||
        (it->ifa_flags & IFF_RUNNING) == 0)
      continue;
    std::memcpy(address.ip.data(), &reinterpret_cast<const sockaddr_in*>(it->ifa_addr)->sin_addr,
                4);
  }
  freeifaddrs(interfaces);
  return address;
}

std::string DefaultHost(const ServerOptions& options) {
  return options.lan ? "0.0.0.0" : "127.0.0.1";
}

}  // namespace

absl::StatusOr<Address> ChooseHttpAddress(const ServerOptions& options) {
  return Resolve("--http", options.http.empty() ? DefaultHost(options) + ":7780" : options.http);
}

absl::StatusOr<ServerAddresses> ChooseAddresses(const ServerOptions& options) {
  const std::string host = DefaultHost(options);
  ServerAddresses addresses;
  PHALANX_ASSIGN_OR_RETURN(
      addresses.udp, Resolve("--listen", options.listen.empty() ? host + ":7777" : options.listen));
  PHALANX_ASSIGN_OR_RETURN(addresses.http, ChooseHttpAddress(options));
  if (options.public_addresses.size() > kMaxServerAddresses) {
    return BadInput(fmt::format("--public-address: a token holds at most {}", kMaxServerAddresses));
  }
  for (const std::string& text : options.public_addresses) {
    PHALANX_ASSIGN_OR_RETURN(const Address address, Resolve("--public-address", text));
    if (address.IsWildcard()) {
      return BadInput(
          fmt::format("--public-address {}: clients cannot reach a wildcard", Quote(text)));
    }
    addresses.public_udp.push_back(address);
  }
  return addresses;
}

void ServerAddresses::OnBound(uint16_t udp_port, uint16_t http_port) {
  udp.port = udp_port;
  http.port = http_port;
  if (public_udp.empty()) public_udp.push_back(Reachable(udp));
  for (Address& address : public_udp) {
    if (address.port == 0) address.port = udp_port;
  }
}

bool ServerAddresses::AreAllLoopback() const {
  return udp.IsLoopback() && http.IsLoopback() &&
         std::ranges::all_of(public_udp, &Address::IsLoopback);
}

std::string ServerAddresses::JoinUrl(bool https) const {
  return fmt::format("{}://{}", https ? "https" : "http", Reachable(http).ToString());
}

}  // namespace phalanx
