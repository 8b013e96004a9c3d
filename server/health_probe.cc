#include "server/health_probe.h"

#include <fmt/core.h>

#include "join/http_client.h"
#include "server/addresses.h"

namespace phalanx {

absl::Status ProbeHealth(const ServerOptions& options) {
  PHALANX_ASSIGN_OR_RETURN(Address address, ChooseHttpAddress(options));
  if (address.IsWildcard()) address = Address::Loopback(address.family, address.port);
  const bool https = !options.tls_certificate.empty();
  const std::string url = fmt::format("{}://{}", https ? "https" : "http", address.ToString());
  // The certificate names the public host, and the probe sends no secret.
  const absl::StatusOr<HttpAnswer> answer =
      CallHttp({.server = {https, address.Host(), address.port},
                .path = options.probe_ready ? "/readyz" : "/healthz",
                .verifies_certificate = false,
                .patience = std::chrono::seconds(3)});
  if (!answer.ok()) return CheckFailed("no server answers at " + url);
  return answer->status == 200 ? absl::OkStatus() : CheckFailed(url + " says " + answer->body);
}

}  // namespace phalanx
