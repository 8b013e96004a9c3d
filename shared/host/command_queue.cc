#include "host/command_queue.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace phalanx {
namespace {

constexpr Fixed kSilenceSeconds = 0.5_fx;
constexpr Fixed kMostLeadSeconds = 2_fx;
constexpr size_t kMostWaitingInputs = 256;

}  // namespace

bool CommandQueue::IsNew(uint64_t session, uint32_t number) {
  if (session == session_ && static_cast<int32_t>(number - last_number_) <= 0) return false;
  session_ = session;
  last_number_ = number;
  return true;
}

bool CommandQueue::Push(const Command& command) {
  if (waiting_.size() == kMostWaiting) return false;
  waiting_.push_back(command);
  return true;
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
  std::move(waiting_.begin(), waiting_.begin() + count, std::back_inserter(commands));
  waiting_.erase(waiting_.begin(), waiting_.begin() + count);
  return commands;
}

void InputQueue::Push(const InputRun& run, Tick next, TickRate rate) {
  last_heard_ = next;
  uint32_t number = run.first;
  for (InputChange change : run.changes) {
    const bool is_new = static_cast<int32_t>(number++ - next_number_) >= 0;
    if (!is_new || waiting_.size() == kMostWaitingInputs) continue;
    next_number_ = number;
    change.tick = std::min(change.tick, next + rate.Ticks(kMostLeadSeconds));
    waiting_.push_back(change);
  }
}

std::optional<HeroInput> InputQueue::Take(Tick next, TickRate rate) {
  std::optional<HeroInput> merged;
  for (; !waiting_.empty() && waiting_.front().tick <= next; waiting_.pop_front()) {
    const HeroInput& input = waiting_.front().input;
    if (!merged) merged = input;
    if (input.buttons != 0) merged->aim = input.aim;
    merged->buttons |= input.buttons;
    merged->direction = direction_ = input.direction;
  }
  const bool silent = !merged && next - last_heard_ > rate.Ticks(kSilenceSeconds);
  if (std::exchange(halted_, silent) == silent || merged || direction_ == Vec2{}) return merged;
  return HeroInput{.direction = silent ? Vec2{} : direction_};
}

}  // namespace phalanx
