#include "server/http_server.h"

#include <fmt/core.h>
#include <httplib.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <future>
#include <system_error>
#include <thread>

namespace phalanx {
namespace {

constexpr size_t kMaxBodyBytes = 256 << 10;  // A roster of 1,024 fits.
constexpr time_t kSilenceSeconds = 2;
constexpr size_t kHttpThreads = 32;

void Send(const HttpResponse& response, httplib::Response& out) {
  out.status = response.status;
  if (response.status == 401) out.set_header("WWW-Authenticate", "Bearer");
  out.set_header("Cache-Control", "no-store");
  out.set_header("X-Content-Type-Options", "nosniff");
  out.set_header("X-Frame-Options", "DENY");
  out.set_content(response.body, response.type);
}

void ConfigureHttp(httplib::Server& server) {
  server.new_task_queue = [] { return new httplib::ThreadPool(kHttpThreads); };
  server.set_payload_max_length(kMaxBodyBytes);
  server.set_read_timeout(kSilenceSeconds);
  server.set_write_timeout(kSilenceSeconds);
  server.set_keep_alive_timeout(kSilenceSeconds);
  // A connection holds one of a few threads for as long as it stays open.
  server.set_keep_alive_max_count(1);
  server.set_tcp_nodelay(true);
}

}  // namespace

// The listening thread shares ownership, as Stop may detach that thread.
struct HttpServer::State {
  std::unique_ptr<httplib::Server> server;
  std::future<void> listening;
};

HttpServer::HttpServer() : state_(std::make_shared<State>()) {}
HttpServer::~HttpServer() { Stop(); }

absl::StatusOr<uint16_t> HttpServer::Bind(const Address& address, const std::string& certificate,
                                          const std::string& key) {
  if (certificate.empty() != key.empty()) return BadInput("--tls-cert and --tls-key go together");
  if (certificate.empty()) {
    state_->server = std::make_unique<httplib::Server>();
  } else {
    state_->server = std::make_unique<httplib::SSLServer>(certificate.c_str(), key.c_str());
    if (!state_->server->is_valid()) {
      return BadInput(fmt::format(
          "{} and {} are not a PEM certificate and its key, or cannot be read", certificate, key));
    }
  }
  httplib::Server& server = *state_->server;
  ConfigureHttp(server);
  // The library's default is SO_REUSEPORT, with which two servers would silently share one port.
  socket_t listener = INVALID_SOCKET;
  server.set_socket_options([&listener](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    listener = socket;
  });
  const std::string host = address.Host();
  int port = address.port;
  if (port == 0) {
    port = server.bind_to_any_port(host);
  } else if (!server.bind_to_port(host, port)) {
    port = -1;
  }
  server.set_socket_options(nullptr);
  // Its backlog of five would keep a burst of joins waiting for a second or more.
  if (port > 0 && listen(listener, SOMAXCONN) == 0) return static_cast<uint16_t>(port);
  const std::string cause = std::generic_category().message(errno);
  return IoFailure(
      fmt::format("cannot listen for HTTP on {}: {}; choose another address with --http",
                  address.ToString(), cause));
}

void HttpServer::Start(std::shared_ptr<HttpRoutes> routes) {
  const auto answer = [routes = std::move(routes)](const httplib::Request& in,
                                                   httplib::Response& out) {
    Send(routes->Answer({in.method, in.path, in.body, in.get_header_value("Host"),
                         in.get_header_value("Origin"), in.get_header_value("Authorization")},
                        SteadyUnixTime()),
         out);
  };
  httplib::Server& server = *state_->server;
  // The length is bounded because std::regex recurses once for each character.
  server.Post(".{0,200}", answer);
  server.set_pre_routing_handler([answer](const httplib::Request& in, httplib::Response& out) {
    if (in.has_header("Transfer-Encoding") || in.has_header("Content-Encoding")) {
      // The library would read such a body whole, whatever its limit.
      Send(HttpResponse::Error(411, "send the body as it is, with a Content-Length"), out);
    } else if (in.method != "POST" || !in.has_header("Content-Length")) {
      answer(in, out);  // There is no body to wait for.
    } else {
      return httplib::Server::HandlerResponse::Unhandled;
    }
    return httplib::Server::HandlerResponse::Handled;
  });
  server.set_error_handler([](const httplib::Request& /*in*/, httplib::Response& out) {
    if (!out.body.empty()) return;
    Send(HttpResponse::Error(out.status, out.status == 413
                                             ? "the body is past the limit of 256 KiB, or of 8 KiB "
                                               "unless its Content-Type is application/json"
                                             : "the request is not understood"),
         out);
  });
  std::promise<void> done;
  state_->listening = done.get_future();
  std::thread([state = state_, done = std::move(done)]() mutable {
    // The worker threads inherit this low priority, so that a flood of requests yields to the tick.
    setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 10);
    state->server->listen_after_bind();
    done.set_value();
  }).detach();
}

void HttpServer::Stop() {
  const std::future<void> listening = std::move(state_->listening);
  if (!listening.valid()) return;
  // The library ignores a stop that comes before its loop has begun, and forbids a second one.
  while (!state_->server->is_running()) {
    if (listening.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready) return;
  }
  state_->server->stop();
  listening.wait_for(std::chrono::seconds(kSilenceSeconds));
}

absl::Status ProbeHealth(const Address& address, bool https, const char* route) {
  const Address own =
      address.IsWildcard() ? Address::Loopback(address.family, address.port) : address;
  const std::string url = fmt::format("{}://{}", https ? "https" : "http", own.ToString());
  httplib::Client client(url);
  client.enable_server_certificate_verification(
      false);  // The certificate names the public host, and the probe sends no secret.
  client.set_connection_timeout(kSilenceSeconds);
  const httplib::Result response = client.Get(route);
  if (!response) return CheckFailed("no server answers at " + url);
  return response->status == 200 ? absl::OkStatus() : CheckFailed(url + " says " + response->body);
}

}  // namespace phalanx
