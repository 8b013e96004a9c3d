#include "host/tick_link.h"

#include "sim/content/pack.h"

namespace phalanx {

ViewTeam ViewTeamOf(const Pack& pack, const Ticket& ticket) {
  return pack.settings[0].fog ? ticket.team : std::nullopt;
}

TickLink::TickLink(std::function<void()> wake) : wake_(std::move(wake)) {
  for (auto& table : aliases_) table = std::make_shared<AliasTable>();
}

void TickLink::Ask(TickRequest request) {
  const std::scoped_lock lock(mutex_);
  requests_.push_back(std::move(request));
}

std::vector<TickRequest> TickLink::TakeRequests() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(requests_, {});
}

void TickLink::Tell(TickNews item) {
  const std::scoped_lock lock(mutex_);
  news_.push_back(std::move(item));
}

std::vector<TickNews> TickLink::TakeNews() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

void TickLink::SetStatus(GatewayStatus status) {
  const std::scoped_lock lock(mutex_);
  std::swap(status_, status);
}

GatewayStatus TickLink::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void TickLink::Offer(ViewTeam team, std::unique_ptr<StreamCapture> capture) {
  if (std::unique_ptr<StreamCapture> stale = TakeCapture(team)) {
    capture->events.MoveTo(stale->events);
    stale->events.MoveTo(capture->events);
    Recycle(std::move(stale));
  }
  const std::scoped_lock lock(mutex_);
  captures_[team] = std::move(capture);
}

std::unique_ptr<StreamCapture> TickLink::TakeCapture(ViewTeam team) {
  const std::scoped_lock lock(mutex_);
  return std::move(captures_[team]);
}

void TickLink::Recycle(std::unique_ptr<StreamCapture> capture) {
  capture->events.Clear();
  capture->heroes.clear();
  const std::scoped_lock lock(mutex_);
  spares_.push_back(std::move(capture));
}

std::unique_ptr<StreamCapture> TickLink::TakeSpare() {
  const std::scoped_lock lock(mutex_);
  if (spares_.empty()) return nullptr;
  std::unique_ptr<StreamCapture> spare = std::move(spares_.back());
  spares_.pop_back();
  return spare;
}

}  // namespace phalanx
