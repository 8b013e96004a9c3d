#include "host/tick_link.h"

#include <algorithm>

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
  news_.push_back({sequence_, std::move(item)});
}

std::vector<TickNews> TickLink::TakeNews() {
  const std::scoped_lock lock(mutex_);
  std::vector<TickNews> items;
  for (; !news_.empty() && news_.front().sequence <= released_; news_.pop_front())
    items.push_back(std::move(news_.front().item));
  return items;
}

void TickLink::Replicate(Replication item) {
  const std::scoped_lock lock(mutex_);
  sequence_ = std::visit([](const auto& one) { return one.sequence; }, item);
  replication_.push_back(std::move(item));
}

std::vector<Replication> TickLink::TakeReplication() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(replication_, {});
}

uint64_t TickLink::Hold() {
  const std::scoped_lock lock(mutex_);
  released_ = std::min(released_, sequence_);
  return sequence_;
}

void TickLink::Release(uint64_t sequence) {
  const std::scoped_lock lock(mutex_);
  released_ = std::max(released_, sequence);
  PlaceReleasedCaptures();
}

bool TickLink::IsReleased(uint64_t sequence) const {
  const std::scoped_lock lock(mutex_);
  return sequence <= released_;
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
  const std::scoped_lock lock(mutex_);
  held_captures_.push_back({sequence_, team, std::move(capture)});
  PlaceReleasedCaptures();
}

void TickLink::PlaceReleasedCaptures() {
  for (; !held_captures_.empty() && held_captures_.front().sequence <= released_;
       held_captures_.pop_front()) {
    std::unique_ptr<StreamCapture>& placed = captures_[held_captures_.front().team];
    std::unique_ptr<StreamCapture> stale =
        std::exchange(placed, std::move(held_captures_.front().capture));
    if (!stale) continue;
    placed->events.MoveTo(stale->events);
    stale->events.MoveTo(placed->events);
    spares_.push_back(std::move(stale));
  }
}

std::unique_ptr<StreamCapture> TickLink::TakeCapture(ViewTeam team) {
  const std::scoped_lock lock(mutex_);
  return std::move(captures_[team]);
}

void TickLink::Recycle(std::unique_ptr<StreamCapture> capture) {
  capture->events.Clear();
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
