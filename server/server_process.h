#pragma once

#include <memory>
#include <optional>
#include <string>

#include "net/udp.h"
#include "program/threads.h"
#include "server/addresses.h"
#include "server/agones.h"
#include "server/http_server.h"
#include "server/served_match.h"

namespace phalanx {

// What outlasts a server's matches: its addresses, keys, sockets and threads, and its link to
// Agones. It belongs to the tick's thread.
class ServerProcess {
 public:
  // The options must outlive it.
  explicit ServerProcess(const ServerOptions& options);

  // Checks the options' addresses. It opens nothing.
  absl::Status Configure();
  // Binds the sockets, reads or makes the key file, and starts the network thread. The members
  // below need it.
  absl::Status Listen();
  // Under Agones, waits for the sidecar, which may start later and alone knows the public address.
  absl::Status ConnectToAgones();
  void StartHttp() { http_.Start(routes_); }
  void StopHttp() { http_.Stop(); }

  // Tokens issued before `idle_since` are not for the match.
  ServedMatch::Context MatchContext(NetTime idle_since);

  const ServerOptions& options() const { return options_; }
  const ServerAddresses& addresses() const { return addresses_; }
  const ServerKeys& keys() const { return keys_; }
  Machine machine() const { return {&threads_}; }
  // The tick's thread waits on it. Only a relay has a socket there.
  UdpLoop& loop() { return loop_; }
  HttpRoutes& routes() { return *routes_; }
  // Null unless the server runs under Agones.
  Agones* agones() { return agones_ ? &*agones_ : nullptr; }

 private:
  const ServerOptions& options_;
  const Threads threads_;
  ServerAddresses addresses_;
  std::optional<uint16_t> sidecar_port_;
  ServerKeys keys_;
  UdpLoop loop_;
  std::shared_ptr<HttpRoutes> routes_;
  NetworkThread network_;
  StreamThread streams_;
  std::optional<Agones> agones_;
  HttpServer http_;
};

}  // namespace phalanx
