#pragma once

#include <cstdint>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "host/host_options.h"
#include "server/metrics.h"
#include "server/server_report.h"
#include "server/tick_request_queue.h"

namespace phalanx {

struct AccessRules {
  SecretKey admin{};
  bool open = false;         // Anyone may join.
  bool development = false;  // Every address is loopback and the key file is the server's own.
};

// A request for the tick's thread that does nothing but wait for the journal.
inline constexpr const char* kCommitRequest = "commit";

// The server's HTTP interface, apart from sockets. Any thread may call it.
class HttpRoutes {
 public:
  explicit HttpRoutes(AccessRules rules, uint32_t max_clients = kDefaultMaxClients)
      : rules_(rules), metrics_(max_clients) {}

  HttpResponse Answer(const HttpRequest& request, NetTime now);

  void Publish(const ServerReport& report);
  void PublishResult(Json result);
  // Null between matches. When this returns, no request is still using the previous allocator.
  // With `is_journalled`, the grant of a player slot waits for the tick's thread to commit it.
  void SetAllocator(SlotAllocator* allocator, bool is_journalled = false);

  ServerReport Latest();
  TickRequestQueue& tick_requests() { return tick_requests_; }
  Metrics& metrics() { return metrics_; }

 private:
  HttpResponse Get(const std::string& path, bool privileged, NetTime now);
  HttpResponse Join(const Json& body, bool admin, bool privileged, NetTime now);
  HttpResponse Status(bool privileged);

  const AccessRules rules_;
  TickRequestQueue tick_requests_;
  Metrics metrics_;

  // A separate lock, so that a flood of joins never keeps the tick's thread from publishing.
  std::mutex allocator_mutex_;
  SlotAllocator* allocator_ = nullptr;
  bool is_journalled_ = false;

  std::mutex mutex_;
  ServerReport report_;
  std::optional<Json> result_;
};

}  // namespace phalanx
