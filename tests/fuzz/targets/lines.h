#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "host/host.h"
#include "net/netcode_client.h"
#include "net/simulated_network.h"
#include "replay/recorder.h"
#include "tests/fuzz/targets/battles.h"

// Genuine connections on virtual time, with one end that says whatever it is told to.

namespace phalanx::fuzz {

inline constexpr SecretKey kTokenKey = {1};
inline const Address kServerAddress = Address::Loopback(Address::Family::kV4, 7777);
inline const Address kClientAddress = Address::Loopback(Address::Family::kV4, 1);
inline constexpr NetTime kStartTime = std::chrono::seconds(1'800'000'000);

// A server with no match, for one client.
class BareServer final : private NetcodeServer::Listener {
 public:
  BareServer();

  ConnectToken Issue() const;
  void Pass(NetTime time);
  NetTime now() const { return network.now(); }

  SimulatedNetwork network{kServerAddress, 1, kStartTime};
  NetcodeServer netcode;
  Channels channels{{}};

 private:
  void OnConnect(uint32_t /*client*/, const TokenUserData& /*data*/, NetTime /*now*/) override {}
  void OnPayload(uint32_t client, View payload, NetTime now) override;
  void OnDisconnect(uint32_t /*client*/, bool /*timed_out*/, NetTime /*now*/) override {}
};

inline constexpr std::array kHostedBattles = {kMission, kKeep, kFort, kWords};
inline constexpr uint8_t kHostChoices = 2 * kHostedBattles.size();

// A host of a golden battle, and a bare connection to it. The lowest bit of `choice` is the mode,
// and the others name the battle and its moment.
class BareClient {
 public:
  // With `journal_path` the host records there, and the connection is a standby's.
  explicit BareClient(uint8_t choice, const std::string& journal_path = "");

  void Say(Bytes message) { channels_.SendReliable(ShareBytes(std::move(message))); }
  void PassTick();

  std::unique_ptr<World> world;
  std::vector<Bytes> heard;  // On any channel.
  bool was_sent_away = false;

 private:
  void Pass(NetTime time);

  SimulatedNetwork network_{kServerAddress, 1, kStartTime};
  std::unique_ptr<Recorder> journal_;
  std::optional<Host> host_;
  std::optional<NetcodeClient> netcode_;
  Channels channels_{{.reliable_message = 1 << 24, .bulk_message = 1 << 24}};
};

}  // namespace phalanx::fuzz
