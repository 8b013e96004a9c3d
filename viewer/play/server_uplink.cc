#include <algorithm>
#include <cctype>

#include "join/token_fetcher.h"
#include "launch/keys.h"
#include "net/udp.h"
#include "program/installation.h"
#include "viewer/play/uplink.h"

namespace phalanx::viewer {
namespace {

class ServerUplink final : public Uplink {
 public:
  explicit ServerUplink(JoinParameters parameters) : tokens_(std::move(parameters)) {}

  absl::Status Open() {
    const auto receive = [this](const Address& from, std::span<const uint8_t> bytes) {
      (*receive_)(from, bytes);
    };
    PHALANX_ASSIGN_OR_RETURN(socket_, tokens_.Open(loop_, receive));
    return absl::OkStatus();
  }

  std::optional<std::vector<uint8_t>> NextToken() override { return tokens_.Next(); }

  void Send(const Address& to, std::span<const uint8_t> datagram) override {
    socket_->Send(to, datagram);
  }

  void Poll(const DatagramSink& receive) override {
    receive_ = &receive;
    loop_.Poll(NetTime::zero());
  }

  std::string name() const override { return tokens_.parameters().url; }

  // Packs' hashes are not cryptographic, so no server may write where another's are read.
  std::string pack_folder() const override {
    std::string server = name();
    std::ranges::replace_if(server, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return FindCache().empty() ? "" : FindCache() + "/servers/" + server;
  }

 private:
  TokenFetcher tokens_;
  UdpLoop loop_;
  std::unique_ptr<UdpSocket> socket_;
  const DatagramSink* receive_ = nullptr;  // Only within Poll.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Uplink>> JoinServer(const ViewerOptions& options) {
  JoinParameters parameters{.url = options.url,
                            .name = options.name,
                            .lockstep = options.mode == "lockstep",
                            .spectate = options.spectate,
                            .slot = options.slot};
  if (!options.key_file.empty()) {
    PHALANX_ASSIGN_OR_RETURN(const ServerKeys keys, ReadKeyFile(options.key_file));
    parameters.admin_token = ToBase64(keys.admin);
  }
  auto uplink = std::make_unique<ServerUplink>(std::move(parameters));
  PHALANX_RETURN_IF_ERROR(uplink->Open());
  return uplink;
}

}  // namespace phalanx::viewer
