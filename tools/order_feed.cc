#include "tools/order_feed.h"

#include "program/log.h"
#include "sim/core/standard_commands.h"

namespace phalanx {
namespace {

constexpr int kMostWarnings = 20;

}  // namespace

std::vector<Command> OrderFeed::Take(const World& world) {
  std::vector<Command> commands;
  for (; next_ < orders_.size() && orders_[next_].tick == world.tick() + 1; ++next_) {
    const TimedCommand& order = orders_[next_];
    if (Is(order.command, CommandCode::kAnswer)) continue;  // Lua is asked again.
    // A refused command is still submitted: the tick makes the final check, and the hash covers
    // its input.
    const Refusal refusal = world.Check(order.command);
    if (refusal != Refusal::kNone && ++refused_ <= kMostWarnings) {
      Log(LogLevel::kWarning, "{}: refused at tick {}: {}", order.place.ToString(),
          order.tick.count, NameOf(refusal));
    }
    commands.push_back(order.command);
  }
  return commands;
}

void OrderFeed::LogTotal() const {
  if (refused_ > kMostWarnings) Log(LogLevel::kWarning, "{} orders were refused in all", refused_);
}

}  // namespace phalanx
