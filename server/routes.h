#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "host/host.h"
#include "program/json.h"

namespace phalanx {

struct HttpRequest {
  std::string method;
  std::string path;
  std::string body;
  // Headers; empty if absent.
  std::string host;
  std::string origin;
  std::string authorization;
};

struct HttpResponse {
  int status = 200;
  Json body;
};

struct AccessRules {
  SecretKey admin{};
  bool open = false;         // Anyone may join.
  bool development = false;  // Every address is loopback and the key file is the server's own.
};

// The match as the tick's thread last saw it.
struct MatchReport {
  Phase phase = Phase::kLobby;
  Tick tick;
  uint64_t hash = 0;
  uint64_t agents = 0;
  HostCounts counts;
  NetTime time{};
};

// The server's HTTP interface, apart from sockets. Any thread may call it.
class Routes {
 public:
  Routes(JoinDesk& desk, AccessRules rules) : desk_(desk), rules_(rules) {}

  void Publish(const MatchReport& report);
  HttpResponse Answer(const HttpRequest& request, NetTime now);

 private:
  MatchReport Latest();
  HttpResponse Join(const HttpRequest& request, bool privileged, NetTime now);
  HttpResponse Status(bool privileged);

  JoinDesk& desk_;
  const AccessRules rules_;
  std::mutex mutex_;
  MatchReport report_;
};

}  // namespace phalanx
