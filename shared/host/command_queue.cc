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
    if (input.buttons != 0 || (input.face_aim && merged->buttons == 0)) merged->aim = input.aim;
    merged->face_aim = face_aim_ = input.face_aim;
    merged->buttons |= input.buttons;
    merged->direction = direction_ = input.direction;
  }
  const bool silent = !merged && next - last_heard_ > rate.Ticks(kSilenceSeconds);
  if (std::exchange(halted_, silent) == silent || merged || direction_ == Vec2{}) return merged;
  return HeroInput{.direction = silent ? Vec2{} : direction_, .face_aim = face_aim_};
}

}  // namespace phalanx
