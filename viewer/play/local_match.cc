#include <deque>
#include <thread>

#include "autoplay/auto_player.h"
#include "local/local_host.h"
#include "program/installation.h"
#include "program/log.h"
#include "viewer/play/uplink.h"

namespace phalanx::viewer {
namespace {

constexpr Fixed kBotViewRadius = 60_fx;
// A battle that is too large for the machine slows down, and does not owe ever more ticks.
constexpr NetTime kLongestTurn = std::chrono::milliseconds(250);

std::optional<std::vector<uint8_t>> TokenFrom(LocalLink& link) {
  absl::StatusOr<std::vector<uint8_t>> token = link.NextToken();
  if (token.ok()) return *std::move(token);
  LogLine(LogLevel::kWarning, Message(token.status()));
  return std::nullopt;
}

struct Bot {
  Bot(const Registry& registry, std::shared_ptr<LocalLink> own, uint64_t seed)
      : link(std::move(own)),
        auto_player(seed, kBotViewRadius),
        client(registry,
               {.token = [this] { return TokenFrom(*link); },
                .send = [this](const Address&, auto datagram) { link->Send(datagram); }},
               link->now()) {}

  void Play() {
    const NetTime now = link->now();
    link->inbox().Deliver(
        [&](const Address& from, auto datagram) { client.Receive(from, datagram, now); });
    auto_player.Play(client, now);
    client.Update(now);
  }

  std::shared_ptr<LocalLink> link;
  AutoPlayer auto_player;
  Client client;
};

class LocalMatch final : public Uplink {
 public:
  // The first link is the player's, and the others are for bots.
  LocalMatch(std::unique_ptr<LocalHost> host, std::span<const std::shared_ptr<LocalLink>> links)
      : host_(std::move(host)), link_(links[0]) {
    for (size_t i = 1; i < links.size(); ++i)
      bots_.emplace_back(host_->world().registry(), links[i], i);
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (NetTime last = SteadyUnixTime(); !stop.stop_requested();) {
        const NetTime now = SteadyUnixTime();
        host_->Run(std::min(now - std::exchange(last, now), kLongestTurn));
        for (Bot& bot : bots_) bot.Play();
        std::this_thread::sleep_for(
            std::min<NetTime>(host_->IdleTime(), std::chrono::milliseconds(3)));
      }
    });
  }

  std::optional<std::vector<uint8_t>> NextToken() override { return TokenFrom(*link_); }
  void Send(const Address& /*to*/, std::span<const uint8_t> datagram) override {
    link_->Send(datagram);
  }
  void Poll(const DatagramSink& receive) override { link_->inbox().Deliver(receive); }
  std::string name() const override { return "the match"; }
  std::string pack_folder() const override { return FindCache(); }

 private:
  std::unique_ptr<LocalHost> host_;
  std::shared_ptr<LocalLink> link_;
  std::deque<Bot> bots_;
  std::jthread thread_;  // It uses all the above, so it is stopped first.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Uplink>> HostLocally(std::unique_ptr<World> world, ArtPacks art,
                                                    uint16_t slot, const ViewerOptions& options) {
  const Pack& pack = world->pack();
  const auto slot_name = [&](size_t row) { return std::string(pack.Read(pack.slots[row].name)); };
  std::vector<JoinRequest> requests = {
      {.name = options.name,
       .mode = options.mode == "streamed" ? ClientMode::kStreamed : ClientMode::kLockstep,
       .slot = options.spectate ? "" : slot_name(slot),
       .spectate = options.spectate}};
  for (size_t row = 0; row < pack.slots.size(); ++row) {
    if (row == slot && !options.spectate) continue;
    // A commander gives way to anyone who joins its slot.
    if (pack.slots[row].commander && options.opponent == "commander") continue;
    requests.push_back({.name = "bot", .slot = slot_name(row)});
  }
  const auto log = [](bool warning, const std::string& line) {
    LogLine(warning ? LogLevel::kWarning : LogLevel::kDebug, line);
  };
  LocalHostOptions hosting{
      .art = std::move(art), .min_players = static_cast<uint32_t>(requests.size()), .log = log};
  PHALANX_ASSIGN_OR_RETURN(auto host, LocalHost::Create(std::move(world), std::move(hosting)));
  std::vector<std::shared_ptr<LocalLink>> links;
  for (const JoinRequest& request : requests) {
    PHALANX_RETURN_IF_ERROR(links.emplace_back(host->MakeLink())->TakeRole(request).status());
  }
  return std::make_unique<LocalMatch>(std::move(host), links);
}

}  // namespace phalanx::viewer
