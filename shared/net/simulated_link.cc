#include "net/simulated_link.h"

#include <algorithm>

namespace phalanx {

void SimulatedLink::Send(const Address& peer, std::span<const uint8_t> bytes, NetTime now) {
  if (conditions_.partitioned || Draw() < conditions_.loss) return;
  NetTime departure = now;
  if (conditions_.bytes_per_second > 0) {
    if (busy_until_ - now > conditions_.queue) return;
    const auto size = static_cast<int64_t>(bytes.size() + peer.HeaderBytes());
    const NetTime duration(size * 1'000'000 / conditions_.bytes_per_second);
    departure = busy_until_ = std::max(busy_until_, now) + duration;
  }
  for (int copies = Draw() < conditions_.duplication ? 2 : 1; copies > 0; --copies) {
    NetTime delay = conditions_.delay;
    delay += std::chrono::duration_cast<NetTime>(conditions_.jitter * (2 * Draw() - 1));
    if (Draw() < conditions_.reordering) delay += conditions_.delay;
    flights_.emplace(departure + std::max(delay, NetTime::zero()),
                     Flight{peer, {bytes.begin(), bytes.end()}});
  }
}

void SimulatedLink::Deliver(NetTime now, const DatagramSink& sink) {
  while (!flights_.empty() && flights_.begin()->first <= now) {
    const auto node = flights_.extract(flights_.begin());
    sink(node.mapped().peer, node.mapped().bytes);
  }
}

}  // namespace phalanx
