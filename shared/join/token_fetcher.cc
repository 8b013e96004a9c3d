#include "join/token_fetcher.h"

#include <fmt/core.h>
#include <httplib.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "io/spelling.h"
#include "net/crypto.h"
#include "net/token.h"
#include "program/json.h"

namespace phalanx {
namespace {

constexpr time_t kPatienceSeconds = 15;

std::string TextOf(const absl::StatusOr<Json>& json, const char* key) {
  const Json* value = json.ok() ? FindMember(*json, key) : nullptr;
  return value != nullptr && value->is_string() ? value->get<std::string>() : "";
}

// Waits for the answer, and gives the connect token.
absl::StatusOr<std::vector<uint8_t>> RequestToken(JoinParameters& parameters) {
  static const std::regex url(R"((https?://)?(\[[\da-fA-F:.]+\]|[\w.-]+)(?::(\d{1,5}))?/?)");
  std::smatch parts;
  const bool matched = parameters.url.size() < 300 && std::regex_match(parameters.url, parts, url);
  if (!matched || (parts[3].matched && std::stoi(parts[3]) > UINT16_MAX)) {
    return BadInput(fmt::format("--join {}: expected a URL such as http://127.0.0.1:7780",
                                Quote(parameters.url)));
  }
  // OpenSSL trusts the system's authorities, or those in SSL_CERT_FILE.
  httplib::Client http(parameters.url.substr(0, parameters.url.find_last_not_of('/') + 1));
  http.set_connection_timeout(kPatienceSeconds);
  http.set_read_timeout(kPatienceSeconds);
  http.set_tcp_nodelay(true);
  if (!parameters.admin_token.empty()) http.set_bearer_token_auth(parameters.admin_token);

  Json request = {{"name", parameters.name},
                  {"mode", parameters.lockstep ? "lockstep" : "streamed"},
                  {"spectate", parameters.spectate},
                  {"rejoin", parameters.rejoin},
                  {"slot", parameters.slot}};
  const httplib::Result response = http.Post("/v1/join", DumpJson(request), "application/json");
  if (response.error() == httplib::Error::SSLServerVerification) {
    return IoFailure(fmt::format(
        "the certificate of {} is not trusted for that name; name its authority in SSL_CERT_FILE",
        parameters.url));
  }
  if (!response)
    return IoFailure(
        fmt::format("no server answers at {}; is phalanx-server running?", parameters.url));

  const absl::StatusOr<Json> answer = ParseJson(response->body);
  std::optional<std::vector<uint8_t>> token = FromBase64(TextOf(answer, "token"));
  if (response->status != 200 || !token || token->empty()) {
    const std::string reason = TextOf(answer, "error");
    return IoFailure(fmt::format(
        "{} did not let {} join (HTTP {}): {}", parameters.url, parameters.name, response->status,
        reason.empty() ? "it does not answer as a Phalanx server does" : reason));
  }
  parameters.rejoin = TextOf(answer, "rejoin");
  return *std::move(token);
}

}  // namespace

absl::StatusOr<std::unique_ptr<UdpSocket>> TokenFetcher::Open(UdpLoop& loop, DatagramSink receive) {
  PHALANX_ASSIGN_OR_RETURN(first_, RequestToken(parameters_));
  const std::optional<ConnectToken> token = ReadConnectToken(*first_);
  if (!token) return IoFailure(parameters_.url + " gave a malformed connect token");
  std::error_code error;
  auto socket =
      UdpSocket::Open(loop, LocalAddressFor(token->terms.servers), std::move(receive), error);
  if (socket) return socket;
  return IoFailure(
      fmt::format("cannot open a UDP socket for {}: {}", parameters_.name, error.message()));
}

std::optional<std::vector<uint8_t>> TokenFetcher::Next() {
  if (first_) return std::exchange(first_, std::nullopt);
  if (!request_.valid()) {
    request_ = std::async(std::launch::async, [parameters = parameters_]() mutable {
      return RequestToken(parameters);
    });
  }
  if (request_.wait_for(NetTime::zero()) != std::future_status::ready) return std::nullopt;
  absl::StatusOr<std::vector<uint8_t>> token = request_.get();
  return token.ok() ? std::optional(*std::move(token)) : std::nullopt;
}

}  // namespace phalanx
