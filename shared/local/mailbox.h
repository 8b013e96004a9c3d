#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "net/datagram.h"

namespace phalanx {

// Datagrams from one thread to another. Like a socket's buffer, it drops what is not read.
class Mailbox {
 public:
  void Post(const Address& from, std::span<const uint8_t> bytes) {
    const std::scoped_lock lock(mutex_);
    if (datagrams_.size() < kMostDatagrams)
      datagrams_.push_back({from, {bytes.begin(), bytes.end()}});
  }

  void Deliver(const DatagramSink& receive) {
    std::unique_lock lock(mutex_);
    const auto datagrams = std::exchange(datagrams_, {});
    lock.unlock();
    for (const auto& [from, bytes] : datagrams) receive(from, bytes);
  }

 private:
  static constexpr size_t kMostDatagrams = 8192;

  std::mutex mutex_;
  std::vector<std::pair<Address, std::vector<uint8_t>>> datagrams_;
};

}  // namespace phalanx
