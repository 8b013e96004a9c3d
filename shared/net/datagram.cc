#include "net/datagram.h"

#include <string_view>

namespace phalanx {

NetTime SteadyUnixTime() {
  using std::chrono::steady_clock;
  static const auto offset =
      std::chrono::system_clock::now().time_since_epoch() - steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<NetTime>(steady_clock::now().time_since_epoch() + offset);
}

Address Address::Loopback(Family family, uint16_t port) {
  Address address{.family = family, .port = port};
  if (family == Family::kV4) {
    address.ip = {127, 0, 0, 1};
  } else {
    address.ip.back() = 1;
  }
  return address;
}

bool Address::IsLoopback() const {
  return family == Family::kV4 ? ip[0] == 127 : ip == Loopback(family, port).ip;
}

std::string Address::ToString() const {
  const std::string host = Host();
  return (family == Family::kV4 ? host + ":" : "[" + host + "]:") + std::to_string(port);
}

size_t AddressHash::operator()(const Address& address) const {
  const std::string_view ip(reinterpret_cast<const char*>(address.ip.data()), address.ip.size());
  return std::hash<std::string_view>()(ip) ^ (address.port * size_t{0x9E3779B1});
}

}  // namespace phalanx
