#pragma once

#include <memory>

#include "io/status.h"
#include "server/routes.h"

namespace phalanx {

// Serves HTTP from threads of its own.
class HttpServer {
 public:
  HttpServer();
  ~HttpServer();

  // Gives the port. Requests wait until Start.
  absl::StatusOr<uint16_t> Bind(const Address& address);
  void Start(std::shared_ptr<Routes> routes);
  // When it returns, no request is being answered.
  void Stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace phalanx
