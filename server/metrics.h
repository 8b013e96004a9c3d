#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "host/host.h"

namespace phalanx {

// The Prometheus metrics of GET /metrics, summed over the process's matches. None reveals what fog
// hides. The tick's thread writes them, and any thread may read.
class Metrics final : public TickObserver {
 public:
  Metrics();
  ~Metrics() override;

  void Starting(std::string_view system) override;
  void OnTick(NetTime duration);
  void OnReceived(size_t bytes, Drop drop);
  void OnSent(size_t bytes);
  void OnMatchStarted(int32_t tick_rate);

  // `counts` are those of the present match.
  void Observe(std::string_view phase, const HostCounts& counts);
  void ObserveJournal(size_t waiting_bytes, bool lagging, bool failed, NetTime now);

  // In Prometheus's text format.
  std::string Text() const;

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace phalanx
