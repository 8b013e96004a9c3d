#include "c_api/replay_feed.h"

#include <algorithm>
#include <utility>

#include "replay/playback.h"
#include "sim/core/match_state.h"

namespace phalanx::c_api {
namespace {

ReplayPlayer PlayerAtStart(const FeedContext& context, Replay replay,
                           std::function<void(const World&)> after_tick) {
  auto world = Checked(SeekTo(replay, replay.start.tick, context.registry, context.machine),
                       PHALANX_ERROR_IO);
  return {std::move(world), std::move(replay), std::move(after_tick)};
}

}  // namespace

ReplayFeed::ReplayFeed(const FeedContext& context, Replay replay, Art art)
    : context_(context),
      subscription_(
          SubscribeTo(context.registry, EventNames(context.options.events, context.registry))),
      art_(std::move(art)),
      clock_(context.options),
      player_(PlayerAtStart(context, std::move(replay),
                            [this](const World& made) { AfterTick(made); })) {}

void ReplayFeed::AfterTick(const World& made) {
  ++hashes_checked_;
  if (is_seeking_) return;
  for (const ReceivedEvent& event : VisibleEvents(made.state(), subscription_, observer()))
    context_.events.AddBattleEvent(event);
}

void ReplayFeed::Seek(Tick tick) {
  controls().seek = tick;
  is_seeking_ = true;
  const absl::Status status = player_.Update(0);
  is_seeking_ = false;
  last_poll_.reset();
  error_ = Message(status);
  Check(status, PHALANX_ERROR_IO);
}

void ReplayFeed::Poll() {
  clock_.Update();
  const NetTime now = clock_.now();
  const std::chrono::duration<double> elapsed = now - std::exchange(last_poll_, now).value_or(now);
  const absl::Status status = player_.Update(std::min(elapsed.count(), kLongestFrameSeconds));
  if (status.ok()) return;
  error_ = Message(status);
  if (const phalanx_options& options = context_.options; options.log != nullptr)
    options.log(options.user, PHALANX_LOG_WARNING, error_.c_str());
}

SlotEconomy ReplayFeed::economy() const {
  const std::optional<uint16_t> slot = observer().slot;
  return slot ? EconomyOf(state(), *slot) : SlotEconomy{};
}

Tick ReplayFeed::respawn_due() const {
  const std::optional<uint16_t> slot = observer().slot;
  return slot ? state().Get<Match>().seats[*slot].respawn_due : Tick::Never();
}

std::optional<MatchResult> ReplayFeed::result() const {
  return player_.is_at_end() ? std::optional(MatchResultOf(state())) : std::nullopt;
}

phalanx_standing ReplayFeed::Standing() const {
  const std::optional<MatchResult> end = result();
  const Phase going = player_.controls().paused ? Phase::kPaused : Phase::kRunning;
  return {.state = PHALANX_PLAYING,
          .lockstep = 1,
          .slot = IndexOrNone(observer().slot),
          .team = IndexOrNone(observer().team),
          .winner = end ? IndexOrNone(end->winner) : PHALANX_NONE,
          .tick = player_.world().tick().count,
          .tick_rate = static_cast<uint32_t>(pack()->rate().per_second),
          .hashes_checked = hashes_checked_,
          .phase = static_cast<uint32_t>(end ? Phase::kEnded : going)};
}

}  // namespace phalanx::c_api
