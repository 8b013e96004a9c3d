#include "tests/protocol/participant.h"

#include "tests/protocol/game.h"

namespace phalanx::protocol {

Participant::Participant(const Plot& plot, uint8_t part, const Link& link, NetTime now)
    : plot_(plot), part_(part) {
  const Role& role = plot.roles[part];
  if (role.request.standby) {
    journal_ = Must(StandbyJournal::Open(folder_.Path("standby.phr"), /*keeps_file=*/false,
                                         {.background = std::launch::deferred}));
  }
  if (role.is_follower()) {
    follower_.emplace(
        GameRegistry(),
        UpstreamOptions{.token = link.token, .send = link.send, .journal = journal_.get()});
    return;
  }
  ClientOptions options = plot.options_of(part);
  options.token = link.token;
  options.send = link.send;
  options.packs = link.packs;
  options.protocols = link.protocols;
  witness_.Attach(options);
  client_.emplace(GameRegistry(), options, now);
}

void Participant::Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now) {
  if (client_) client_->Receive(from, datagram, now);
  if (follower_) follower_->upstream().Receive(from, datagram, now);
}

void Participant::Step(uint16_t step, NetTime now) {
  if (client_) {
    plot_.direct_client(*client_, part_, step);
    client_->Update(now);
    if (plot_.roles[part_].is_fetcher && client_->pack() != nullptr) client_->Close(now);
    return;
  }
  Follower& follower = follower_.value();
  if (journal_ && step == plot_.promotion_step) follower.upstream().AnnouncePromotion(now);
  follower.Advance(now);
  if (follower.world() != nullptr && !std::exchange(is_published_, true))
    follower.Publish(relay_options_, relay_link_);
}

void Participant::Observe() {
  if (client_) witness_.Observe(*client_);
  if (follower_) witness_.Observe(*follower_);
}

std::string Participant::Testify() {
  if (journal_) witness_.ObserveJournal(journal_->path());
  return witness_.testimony();
}

}  // namespace phalanx::protocol
