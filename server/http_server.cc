#include "server/http_server.h"

#include <fmt/core.h>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <optional>

#include "program/log.h"
#include "program/threads.h"
#include "server/http_listener.h"

namespace phalanx {
namespace {

// All are below the tick. The health check is answered by the listener itself, above the workers.
constexpr int kListenerNiceness = 8;
constexpr int kWorkerNiceness = 12;
constexpr size_t kReadThreads = 2;
// These mostly wait for the tick's thread.
constexpr size_t kJoinThreads = 8;
constexpr size_t kAdminThreads = 16;

HttpResponse AnswerOrFail(HttpRoutes& routes, const HttpRequest& request) {
  try {
    return routes.Answer(request, SteadyUnixTime());
  } catch (const std::exception& failure) {
    Log(LogLevel::kError, "an HTTP request failed: {}", failure.what());
    return HttpResponse::Error(500, "the server failed to answer");
  }
}

}  // namespace

// Reads, joins and an admin's requests each have their own threads, so no kind waits for another.
struct HttpServer::State {
  void Dispatch(HttpRequest request, HttpListener::Reply reply) {
    const std::string& path = request.path;
    if (path == "/healthz" || path == "/readyz") return reply(AnswerOrFail(*routes, request));
    const bool is_admin = path.starts_with("/v1/admin/") || path == "/v1/map";
    boost::asio::post(is_admin             ? *admin_pool
                      : path == "/v1/join" ? *join_pool
                                           : *read_pool,
                      [this, request = std::move(request), reply = std::move(reply)] {
                        thread_local bool is_set_up = false;
                        if (!std::exchange(is_set_up, true))
                          SetUpThread("http-worker", kWorkerNiceness);
                        reply(AnswerOrFail(*routes, request));
                      });
  }

  HttpListener listener;
  std::shared_ptr<HttpRoutes> routes;
  std::optional<boost::asio::thread_pool> read_pool;
  std::optional<boost::asio::thread_pool> join_pool;
  std::optional<boost::asio::thread_pool> admin_pool;
};

HttpServer::HttpServer() : state_(std::make_unique<State>()) {}
HttpServer::~HttpServer() { Stop(); }

absl::StatusOr<uint16_t> HttpServer::Bind(const Address& address, const std::string& certificate,
                                          const std::string& key) {
  if (certificate.empty() != key.empty()) return BadInput("--tls-cert and --tls-key go together");
  if (!certificate.empty() && !state_->listener.UseTls(certificate, key)) {
    return BadInput(fmt::format(
        "{} and {} are not a PEM certificate and its key, or cannot be read", certificate, key));
  }
  absl::StatusOr<uint16_t> port = state_->listener.Bind(address);
  if (port.ok()) return port;
  return IoFailure(
      fmt::format("cannot listen for HTTP on {}: {}; choose another address with --http",
                  address.ToString(), Message(port.status())));
}

void HttpServer::Start(std::shared_ptr<HttpRoutes> routes) {
  state_->routes = std::move(routes);
  state_->read_pool.emplace(kReadThreads);
  state_->join_pool.emplace(kJoinThreads);
  state_->admin_pool.emplace(kAdminThreads);
  state_->listener.Start(
      {.on_request = std::bind_front(&State::Dispatch, state_.get()),
       .on_drop = [this](HttpDrop reason) { state_->routes->metrics().OnHttpDropped(reason); }},
      kListenerNiceness);
}

void HttpServer::Stop() {
  if (!state_->routes) return;
  state_->routes->tick_requests().Close();  // Frees the workers that wait for the tick's thread.
  state_->listener.Stop();
  state_->read_pool.reset();
  state_->join_pool.reset();
  state_->admin_pool.reset();
}

}  // namespace phalanx
