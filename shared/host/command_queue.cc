#include "host/command_queue.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace phalanx {

std::span<const Command> CommandQueue::Push(uint64_t session, uint32_t number,
                                            std::span<const Command> commands) {
  uint32_t next = 0;
  if (pushed_ && pushed_->session == session) {
    if (static_cast<int32_t>(number - pushed_->number) < 0) return {};
    if (number == pushed_->number) next = pushed_->taken;
  }
  pushed_ = {session, number + 1, 0};
  if (next >= commands.size()) return {};
  for (; next < commands.size() && waiting_.size() < kMostWaiting; ++next)
    waiting_.push_back({commands[next], {session, number, next + 1}, number});
  // Those with no room are done with as well, once the last that found room is.
  waiting_.back().after = *pushed_;
  return commands.subspan(next);
}

std::vector<Command> CommandQueue::Take(TickRate rate) {
  if (std::ssize(taken_) == rate.per_second) {
    taken_sum_ -= taken_.front();
    taken_.pop_front();
  }
  const int count =
      std::min({static_cast<int>(waiting_.size()), kMostPerTick, kMostPerSecond - taken_sum_});
  taken_.push_back(count);
  taken_sum_ += count;
  std::vector<Command> commands;
  taken_numbers_.clear();
  for (; std::ssize(commands) < count; waiting_.pop_front()) {
    commands.push_back(std::move(waiting_.front().command));
    taken_mark_ = waiting_.front().after;
    taken_numbers_.push_back(waiting_.front().number);
  }
  return commands;
}

}  // namespace phalanx
