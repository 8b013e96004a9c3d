#include "server/http_server.h"

#include <fmt/core.h>
#include <httplib.h>

#include <cerrno>
#include <future>
#include <system_error>

namespace phalanx {
namespace {

constexpr size_t kMaxBodyBytes = 16 << 10;
constexpr time_t kSilenceSeconds = 2;

}  // namespace

struct HttpServer::State {
  httplib::Server server;
  std::future<void> listening;
};

HttpServer::HttpServer() : state_(std::make_unique<State>()) {
  httplib::Server& server = state_->server;
  // The library's default is SO_REUSEPORT, with which two servers would silently share one port.
  server.set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  server.set_payload_max_length(kMaxBodyBytes);
  server.set_read_timeout(kSilenceSeconds);
  server.set_write_timeout(kSilenceSeconds);
  server.set_keep_alive_timeout(kSilenceSeconds);
  // A connection holds one of a few threads for as long as it stays open.
  server.set_keep_alive_max_count(1);
  server.set_tcp_nodelay(true);
}

HttpServer::~HttpServer() { Stop(); }

absl::StatusOr<uint16_t> HttpServer::Bind(const Address& address) {
  httplib::Server& server = state_->server;
  const std::string host = address.Host();
  int port = address.port;
  if (port == 0) {
    port = server.bind_to_any_port(host);
  } else if (!server.bind_to_port(host, port)) {
    port = -1;
  }
  if (port > 0) return static_cast<uint16_t>(port);
  const std::string cause = std::generic_category().message(errno);
  return IoFailure(
      fmt::format("cannot listen for HTTP on {}: {}; choose another address with --http",
                  address.ToString(), cause));
}

void HttpServer::Start(std::shared_ptr<Routes> routes) {
  const auto answer = [routes = std::move(routes)](const httplib::Request& in,
                                                   httplib::Response& out) {
    const HttpResponse response =
        routes->Answer({in.method, in.path, in.body, in.get_header_value("Host"),
                        in.get_header_value("Origin"), in.get_header_value("Authorization")},
                       SteadyUnixTime());
    out.status = response.status;
    if (response.status == 401) out.set_header("WWW-Authenticate", "Bearer");
    out.set_header("Cache-Control", "no-store");
    out.set_content(response.body.Dump() + "\n", "application/json");
  };
  httplib::Server& server = state_->server;
  // The length is bounded because std::regex recurses once for each character.
  server.Get(".{0,200}", answer).Post(".{0,200}", answer);
  state_->listening = std::async(std::launch::async, [&server] { server.listen_after_bind(); });
}

void HttpServer::Stop() {
  if (!state_->listening.valid()) return;
  // The library ignores a stop that comes before its loop has begun, and forbids a second one.
  while (!state_->server.is_running()) {
    if (state_->listening.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready)
      break;
  }
  state_->server.stop();
  state_->listening.get();
}

}  // namespace phalanx
