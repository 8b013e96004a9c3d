#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "host/gateway.h"
#include "io/status.h"
#include "net/udp.h"
#include "server/metrics.h"

namespace phalanx {

// The thread that owns the server's UDP socket and runs each match's Gateway, so that neither
// clients nor a flood take any of the tick's time.
class NetworkThread {
 public:
  NetworkThread() = default;
  ~NetworkThread() { Stop(); }

  // Returns the address that it has, with the port that the system chose.
  absl::StatusOr<Address> Bind(const Address& address);
  // The metrics must outlive the thread.
  void Start(Metrics& metrics);
  void Stop();

  // Null between matches. When this returns, the thread has finished with the previous gateway.
  void SetGateway(Gateway* gateway);
  // Runs `work` on the thread, between the gateway's turns, and waits for it.
  void Call(std::function<void()> work);

  // Any thread may call these three.
  void Wake() { loop_.Wake(); }
  void Send(const Address& to, std::span<const uint8_t> bytes);
  void SendBurst(const Address& to, std::span<const uint8_t> bytes, size_t size);

 private:
  void Run();

  UdpLoop loop_;
  std::unique_ptr<UdpSocket> socket_;
  Metrics* metrics_ = nullptr;
  Gateway* gateway_ = nullptr;
  std::mutex mutex_;
  std::vector<std::packaged_task<void()>> calls_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace phalanx
