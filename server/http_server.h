#pragma once

#include <memory>

#include "io/status.h"
#include "server/routes.h"

namespace phalanx {

// Serves the routes over HTTP, from threads of its own. HttpListener has the limits.
class HttpServer {
 public:
  HttpServer();
  ~HttpServer();

  // Gives the port. Requests wait until Start. With a certificate and its key, it serves HTTPS.
  absl::StatusOr<uint16_t> Bind(const Address& address, const std::string& certificate,
                                const std::string& key);
  void Start(std::shared_ptr<HttpRoutes> routes);
  // Waits briefly for the requests in progress, and abandons any that take longer.
  void Stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace phalanx
