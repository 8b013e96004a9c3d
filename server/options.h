#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "launch/scenario.h"
#include "net/netcode_server.h"

namespace phalanx {

// The command line of phalanx-server. program.cc says what each is for.
struct ServerOptions {
  ScenarioChoice scenario;
  std::string listen;
  std::vector<std::string> public_addresses;
  std::string http;
  std::string tls_certificate;
  std::string tls_key;
  std::string key_file;
  bool open = false;
  bool lan = false;
  std::string record;
  bool force = false;
  bool resume = false;
  int32_t client_timeout = 10;
  std::optional<uint64_t> seed;
  std::optional<uint32_t> ticks;
  std::optional<int> threads;
  std::optional<uint32_t> min_players;
  bool wait_for_ready = false;
  std::optional<uint32_t> lobby_seconds;
  std::optional<uint32_t> linger_seconds;
  bool repeat = false;
  std::string relay;
  std::string standby;
  std::optional<double> delay_seconds;
  uint32_t max_clients = kDefaultMaxClients;
  std::optional<int> stream_threads;
  int update_hz = 10;
  uint32_t stream_kbit_s = 4000;
  bool json = false;
  bool log_json = false;
  bool probe = false;
  bool probe_ready = false;
};

}  // namespace phalanx
