#include <algorithm>
#include <cctype>
#include <future>

#include "client-sim/matchmaker.h"
#include "host/keys.h"
#include "net/token.h"
#include "net/udp.h"
#include "program/installation.h"
#include "viewer/play/uplink.h"

namespace phalanx::viewer {
namespace {

class ServerUplink final : public Uplink {
 public:
  explicit ServerUplink(Application application) : application_(std::move(application)) {}

  absl::Status Open() {
    PHALANX_ASSIGN_OR_RETURN(token_, RequestToken(application_));
    const std::optional<ConnectToken> parsed = ReadConnectToken(*token_);
    if (!parsed) return IoFailure(application_.url + " gave a malformed connect token");
    std::error_code error;
    socket_ = UdpSocket::Open(
        loop_, LocalAddressFor(parsed->terms.servers),
        [this](const Address& from, std::span<const uint8_t> bytes) { (*receive_)(from, bytes); },
        error);
    return socket_ ? absl::OkStatus() : IoFailure("cannot open a UDP socket: " + error.message());
  }

  std::optional<std::vector<uint8_t>> NextToken() override {
    if (token_) return std::exchange(token_, std::nullopt);
    if (!request_.valid()) {
      request_ = std::async(std::launch::async, [application = application_]() mutable {
        return RequestToken(application);
      });
    }
    if (request_.wait_for(NetTime::zero()) != std::future_status::ready) return std::nullopt;
    absl::StatusOr<std::vector<uint8_t>> token = request_.get();
    return token.ok() ? std::optional(*std::move(token)) : std::nullopt;
  }

  void Send(const Address& to, std::span<const uint8_t> datagram) override {
    socket_->Send(to, datagram);
  }

  void Poll(const DatagramSink& receive) override {
    receive_ = &receive;
    loop_.Poll(NetTime::zero());
  }

  std::string name() const override { return application_.url; }

  // Packs' hashes are not cryptographic, so no server may write where another's are read.
  std::string pack_folder() const override {
    std::string server = application_.url;
    std::ranges::replace_if(server, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return FindCache().empty() ? "" : FindCache() + "/servers/" + server;
  }

 private:
  Application application_;
  std::optional<std::vector<uint8_t>> token_;
  std::future<absl::StatusOr<std::vector<uint8_t>>> request_;
  UdpLoop loop_;
  std::unique_ptr<UdpSocket> socket_;
  const DatagramSink* receive_ = nullptr;  // Only within Poll.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Uplink>> JoinServer(const ViewerOptions& options) {
  Application application{.url = options.url,
                          .name = options.name,
                          .lockstep = options.mode == "lockstep",
                          .spectate = options.spectate,
                          .slot = options.slot};
  if (!options.key_file.empty()) {
    PHALANX_ASSIGN_OR_RETURN(const ServerKeys keys, ReadKeyFile(options.key_file));
    application.admin_token = ToBase64(keys.admin);
  }
  auto uplink = std::make_unique<ServerUplink>(std::move(application));
  PHALANX_RETURN_IF_ERROR(uplink->Open());
  return uplink;
}

}  // namespace phalanx::viewer
