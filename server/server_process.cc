#include "server/server_process.h"

#include <algorithm>

#include "server/stop_signals.h"

namespace phalanx {
namespace {

constexpr const char* kOwnKeyFile = "phalanx-server.key";
constexpr NetTime kSidecarPoll = std::chrono::milliseconds(10);

}  // namespace

ServerProcess::ServerProcess(const ServerOptions& options)
    : options_(options),
      threads_(options.threads.value_or(AvailableCores())),
      streams_(options.stream_threads.value_or(std::max(AvailableCores() / 2, 1))) {}

absl::Status ServerProcess::Configure() {
  PHALANX_ASSIGN_OR_RETURN(addresses_, ChooseAddresses(options_));
  PHALANX_ASSIGN_OR_RETURN(sidecar_port_, Agones::PortFromEnvironment());
  return absl::OkStatus();
}

absl::Status ServerProcess::Listen() {
  PHALANX_ASSIGN_OR_RETURN(const Address udp, network_.Bind(addresses_.udp));
  PHALANX_ASSIGN_OR_RETURN(const uint16_t http_port,
                           http_.Bind(addresses_.http, options_.tls_certificate, options_.tls_key));
  addresses_.OnBound(udp.port, http_port);
  const bool own_keys = options_.key_file.empty();
  PHALANX_ASSIGN_OR_RETURN(
      keys_, own_keys ? ReadOrCreateKeyFile(kOwnKeyFile) : ReadKeyFile(options_.key_file));
  routes_ = std::make_shared<HttpRoutes>(
      AccessRules{.admin = keys_.admin,
                  .open = options_.open || options_.lan,
                  .development = own_keys && !sidecar_port_ && addresses_.AreAllLoopback()},
      options_.max_clients);
  network_.Start(routes_->metrics());
  return absl::OkStatus();
}

absl::Status ServerProcess::ConnectToAgones() {
  if (!sidecar_port_) return absl::OkStatus();
  agones_.emplace(*sidecar_port_,
                  [routes = routes_] { return !routes->Latest().IsStuck(SteadyUnixTime()); });
  while (agones_->public_address().empty() && StopSignalCount() == 0) loop_.Poll(kSidecarPoll);
  if (StopSignalCount() > 0 || !options_.public_addresses.empty()) return absl::OkStatus();
  std::string error;
  const std::optional<Address> address = ResolveAddress(agones_->public_address(), error);
  if (!address) return IoFailure("the address that Agones gave: " + error);
  addresses_.public_udp = {*address};
  return absl::OkStatus();
}

ServedMatch::Context ServerProcess::MatchContext(NetTime idle_since) {
  return {options_, keys_,     addresses_.public_udp, routes_->metrics(), network_,
          streams_, idle_since};
}

}  // namespace phalanx
