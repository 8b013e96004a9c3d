#include "tests/fuzz/targets/lines.h"

namespace phalanx::fuzz {

BareServer::BareServer()
    : netcode({kProtocolId, kTokenKey, {kServerAddress}, 1},
              network.AttachServer(
                  [this](const Address& from, View bytes) { netcode.Receive(from, bytes, now()); }),
              *this, now()) {}

ConnectToken BareServer::Issue() const {
  return IssueToken({.protocol_id = kProtocolId,
                     .client_id = 1,
                     .servers = {kServerAddress},
                     .user_data = WriteTicket({.slot = 0, .name = "player"})},
                    kTokenKey, now());
}

void BareServer::Pass(NetTime time) {
  if (netcode.client_count() > 0)
    channels.Flush(now(), [this](View payload) { netcode.Send(0, payload, now()); });
  network.Advance(time);
  netcode.Update(now());
}

void BareServer::OnPayload(uint32_t /*client*/, View payload, NetTime now) {
  ChannelInbox ignored;
  static_cast<void>(channels.Receive(payload, now, ignored));
}

BareClient::BareClient(uint8_t choice, const std::string& journal_path)
    : world(GoldenBattle(kHostedBattles[choice % kHostChoices / 2]).At(choice / kHostChoices)) {
  HostOptions options{.token_key = kTokenKey,
                      .public_addresses = {kServerAddress},
                      .background = std::launch::deferred};
  options.log = [this](bool /*warning*/, const std::string& line) {
    was_sent_away |= line.find("is sent away") != std::string::npos;
  };
  if (!journal_path.empty()) {
    journal_ = Recorder::Create(journal_path, IfExists::kReplace, *world,
                                {.journal = true, .background = std::launch::deferred})
                   .value();
    options.journal = journal_.get();
  }
  host_.emplace(*world, options, network_.AttachServer([this](const Address& from, View bytes) {
    host_->Receive(from, bytes, network_.now());
  }),
                network_.now());
  const auto receive = [this](const Address& from, View bytes) {
    const View payload = netcode_->Receive(from, bytes, network_.now());
    ChannelInbox inbox;
    Require(payload.empty() || channels_.Receive(payload, network_.now(), inbox),
            "the host broke the protocol");
    for (const auto* lane : {&inbox.reliable, &inbox.bulk, &inbox.unreliable})
      heard.insert(heard.end(), lane->begin(), lane->end());
  };
  const JoinRequest request{.mode = static_cast<ClientMode>(choice % 2),
                            .privileged = true,
                            .standby = journal_ != nullptr};
  netcode_.emplace(host_->allocator().Join(request, network_.now()).value().token,
                   network_.AttachClient(kClientAddress, {}, receive), network_.now());
  while (netcode_->state() != NetcodeState::kConnected) Pass(std::chrono::milliseconds(1));
}

void BareClient::PassTick() {
  Pass(NetTime(std::chrono::seconds(1)) / world->pack().rate().per_second);
}

void BareClient::Pass(NetTime time) {
  netcode_->Update(network_.now());
  channels_.Flush(network_.now(), [this](View sent) { netcode_->Send(sent, network_.now()); });
  network_.Advance(time);
  host_->Advance(network_.now());
  host_->Flush(network_.now());
}

}  // namespace phalanx::fuzz
