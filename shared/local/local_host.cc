#include "local/local_host.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace phalanx {
namespace {

// Queues and the game's peers are named by addresses in 100::/64, which RFC 6666 sets aside for
// traffic that is to be discarded. The low half is their number, and the port says which they are.
enum class Route : uint16_t { kHost = 1, kQueue, kPeer };
constexpr size_t kPrefixBytes = 8;

Address InnerAddress(Route route, uint64_t number) {
  Address address{Address::Family::kV6, {1}, static_cast<uint16_t>(route)};
  std::memcpy(&address.ip[kPrefixBytes], &number, sizeof number);
  return address;
}

uint64_t NumberOf(const Address& inner) {
  uint64_t number = 0;
  std::memcpy(&number, &inner.ip[kPrefixBytes], sizeof number);
  return number;
}

bool IsInner(const Address& address) {
  return address == InnerAddress(static_cast<Route>(address.port), NumberOf(address));
}

class MemoryDisk final : public Disk {
 public:
  explicit MemoryDisk(std::vector<uint8_t>& bytes) : bytes_(bytes) {}
  absl::Status Append(std::span<const uint8_t> bytes) override {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    return absl::OkStatus();
  }
  absl::Status Sync() override { return absl::OkStatus(); }

 private:
  std::vector<uint8_t>& bytes_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<LocalHost>> LocalHost::Create(std::unique_ptr<World> world,
                                                             LocalHostOptions options) {
  std::unique_ptr<LocalHost> host(new LocalHost(std::move(world), std::move(options)));
  PHALANX_RETURN_IF_ERROR(host->Open());
  return host;
}

LocalHost::LocalHost(std::unique_ptr<World> world, LocalHostOptions options)
    : world_(std::move(world)),
      options_(std::move(options)),
      public_address_(InnerAddress(Route::kHost, 0)) {
  exchange_->now = SteadyUnixTime();
  exchange_->art_store = options_.art.store;
}

absl::Status LocalHost::Open() {
  if (const std::optional<Address> listen = options_.listen) {
    const auto receive = [this](const Address& from, std::span<const uint8_t> datagram) {
      if (!IsInner(from)) host_->Receive(from, datagram, now());
    };
    std::error_code error;
    socket_ = UdpSocket::Open(loop_.emplace(), *listen, receive, error);
    if (!socket_)
      return IoFailure("cannot listen on " + listen->ToString() + ": " + error.message());
    socket_->Serve();
    public_address_ = options_.public_address.value_or(socket_->local_address());
    if (public_address_.port == 0) public_address_.port = port();
  }
  if (!options_.replay_path.empty()) {
    PHALANX_ASSIGN_OR_RETURN(recorder_, Recorder::Create(options_.replay_path, options_.if_exists,
                                                         *world_, Recording()));
  }
  HostOptions hosting;
  hosting.token_key = RandomKey();
  hosting.public_addresses = {public_address_};
  hosting.min_players = options_.min_players;
  hosting.waits_for_ready = options_.waits_for_ready;
  hosting.background = std::launch::deferred;
  hosting.journal = recorder_.get();
  hosting.log = options_.log;
  hosting.logs_team_chat = false;
  hosting.art_store = options_.art.store;
  // With terms, the players of a saved game have no claim on their slots.
  hosting.ledger.terms = {.id = SecureRandom64(), .created = now()};
  hosting.ledger.phase = Phase::kLobby;
  if (!serves_others()) hosting.timeout_seconds = -1;
  for (const uint64_t hash : options_.art.hashes) {
    if (options_.art.store && options_.art.store->Find(hash)) hosting.art.push_back(hash);
  }
  host_.emplace(
      *world_, std::move(hosting),
      [this](const Address& to, std::span<const uint8_t> datagram) { Send(to, datagram); }, now());
  exchange_->allocator = &host_->allocator();
  return absl::OkStatus();
}

LocalHost::~LocalHost() {
  const std::scoped_lock lock(exchange_->mutex);
  exchange_->allocator = nullptr;
}

RecorderOptions LocalHost::Recording() const {
  return {
      .release = PHALANX_RELEASE, .art = options_.art.hashes, .background = std::launch::deferred};
}

void LocalHost::Send(const Address& to, std::span<const uint8_t> datagram) {
  if (!IsInner(to)) {
    socket_->Send(to, datagram);
  } else if (static_cast<Route>(to.port) == Route::kPeer) {
    options_.send_to_peer(NumberOf(to), datagram);
  } else if (const std::shared_ptr<LocalLink> link = links_[NumberOf(to)].lock()) {
    link->inbox().Post(public_address_, datagram);
  }
}

void LocalHost::TurnAt(NetTime time) {
  exchange_->now = std::max(now(), time);
  if (loop_) loop_->Poll(NetTime::zero());
  exchange_->to_host.Deliver([this](const Address& from, std::span<const uint8_t> datagram) {
    host_->Receive(from, datagram, now());
  });
  host_->Advance(now());
  host_->Flush(now());
  if (recorder_ && !finished_ && phase() == Phase::kEnded) finished_ = recorder_->Finish(*world_);
}

void LocalHost::Run(NetTime elapsed) {
  const NetTime end = now() + elapsed;
  while (host_->NextPeriod() < end) Step();
  TurnAt(end);
}

void LocalHost::Step() { TurnAt(host_->NextPeriod()); }

void LocalHost::Stop() {
  host_->Stop(now());
  TurnAt(now());
}

void LocalHost::Close() {
  Stop();
  host_->DisconnectAll(now());
}

std::shared_ptr<LocalLink> LocalHost::MakeLink() {
  auto link = std::make_shared<LocalLink>(exchange_, InnerAddress(Route::kQueue, links_.size()));
  links_.push_back(link);
  return link;
}

absl::StatusOr<JoinGrant> LocalHost::Admit(const JoinRequest& request) {
  return host_->allocator().Join(request, now());
}

void LocalHost::ReceiveFromPeer(uint64_t peer, std::span<const uint8_t> datagram) {
  host_->Receive(InnerAddress(Route::kPeer, peer), datagram, now());
}

absl::Status LocalHost::Save(const std::string& path, IfExists if_exists) const {
  std::vector<uint8_t> bytes;
  PHALANX_RETURN_IF_ERROR(
      Recorder(std::make_unique<MemoryDisk>(bytes), *world_, Recording()).Finish(*world_));
  return WriteFile(path, bytes, if_exists);
}

}  // namespace phalanx
