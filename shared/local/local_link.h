#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "assets/pack_store.h"
#include "host/slot_allocator.h"
#include "local/mailbox.h"

namespace phalanx {

// What a LocalHost shares with the clients in its process, which may outlive it.
struct LocalExchange {
  Mailbox to_host;
  std::atomic<NetTime> now;
  std::shared_ptr<const PackStore> art_store;

  std::mutex mutex;
  SlotAllocator* allocator = nullptr;  // Under the mutex. Null once the host is gone.
};

// A client's end of the queues to a LocalHost, in place of a socket, a clock and a matchmaker. Its
// thread need not be the host's.
class LocalLink {
 public:
  LocalLink(std::shared_ptr<LocalExchange> exchange, const Address& address)
      : exchange_(std::move(exchange)), address_(address) {}

  // Takes any role that is free, even one that sees through fog. NextToken gives tokens for that
  // role.
  absl::StatusOr<JoinGrant> TakeRole(JoinRequest request);
  absl::StatusOr<std::vector<uint8_t>> NextToken();
  void Send(std::span<const uint8_t> datagram) { exchange_->to_host.Post(address_, datagram); }
  Mailbox& inbox() { return inbox_; }

  // The host's clock, which runs at the match's speed.
  NetTime now() const { return exchange_->now; }
  bool host_is_gone() const;
  const std::shared_ptr<const PackStore>& art_store() const { return exchange_->art_store; }

 private:
  const std::shared_ptr<LocalExchange> exchange_;
  const Address address_;
  JoinRequest rejoin_;
  Mailbox inbox_;
};

}  // namespace phalanx
