#include "c_api/transport.h"

#include <array>

#include "c_api/boundary.h"
#include "local/local_link.h"
#include "net/udp.h"

namespace phalanx::c_api {
namespace {

class UdpTransport final : public Transport {
 public:
  // Each connection gets a new socket, as its token may name a server of another family.
  absl::Status Open(std::span<const Address> servers) override {
    const auto receive = [this](const Address& from, std::span<const uint8_t> datagram) {
      receive_(from, datagram);
    };
    std::error_code error;
    socket_ = UdpSocket::Open(loop_, LocalAddressFor(servers), receive, error);
    return socket_ ? absl::OkStatus() : IoFailure("cannot open a UDP socket: " + error.message());
  }
  void Send(const Address& to, std::span<const uint8_t> datagram) override {
    if (socket_) socket_->Send(to, datagram);
  }
  void Deliver(const DatagramSink& receive) override {
    receive_ = receive;
    loop_.Poll(NetTime::zero());
  }

 private:
  UdpLoop loop_;
  std::unique_ptr<UdpSocket> socket_;
  DatagramSink receive_;
};

class GameTransport final : public Transport {
 public:
  explicit GameTransport(const phalanx_options& options) : options_(options) {}

  void Send(const Address& to, std::span<const uint8_t> datagram) override {
    server_ = to;
    options_.send(options_.user, datagram.data(), static_cast<uint32_t>(datagram.size()));
  }
  // Whatever comes is taken to be from the server that was last sent to.
  void Deliver(const DatagramSink& receive) override {
    constexpr int kMostInOnePoll = 8192;
    constexpr uint32_t kCapacity = 2048;
    std::array<uint8_t, kCapacity> datagram{};
    for (int i = 0; i < kMostInOnePoll; ++i) {
      const uint32_t size = options_.receive(options_.user, datagram.data(), kCapacity);
      if (size == 0) return;
      if (size <= kCapacity) receive(server_, {datagram.data(), size});
    }
  }

 private:
  const phalanx_options& options_;
  Address server_;
};

class QueueTransport final : public Transport {
 public:
  explicit QueueTransport(LocalLink& link) : link_(link) {}

  void Send(const Address& /*to*/, std::span<const uint8_t> datagram) override {
    link_.Send(datagram);
  }
  void Deliver(const DatagramSink& receive) override { link_.inbox().Deliver(receive); }

 private:
  LocalLink& link_;
};

}  // namespace

std::unique_ptr<Transport> TransportFor(const phalanx_options& options) {
  Require((options.send == nullptr) == (options.receive == nullptr), PHALANX_ERROR_NULL,
          "the options need both `send` and `receive`, or neither");
  if (options.send != nullptr) return std::make_unique<GameTransport>(options);
  return std::make_unique<UdpTransport>();
}

std::unique_ptr<Transport> TransportFor(LocalLink& link) {
  return std::make_unique<QueueTransport>(link);
}

}  // namespace phalanx::c_api
