#include "host/input_queue.h"

#include <algorithm>
#include <utility>

namespace phalanx {
namespace {

constexpr Fixed kSilenceSeconds = 0.5_fx;
constexpr Fixed kMostLeadSeconds = 2_fx;
constexpr size_t kMostWaitingInputs = 256;

}  // namespace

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
