#include "host/publisher.h"

#include <utility>

#include "compress/zstd.h"
#include "io/background.h"
#include "sim/content/pack.h"
#include "sim/core/match_state.h"
#include "stream/column_log.h"
#include "stream/hero_state.h"
#include "stream/messages.h"
#include "stream/slot_economy.h"

namespace phalanx {
namespace {

SharedBytes SnapshotMessage(const std::vector<uint8_t>& state, uint64_t hash) {
  const std::vector<uint8_t> compressed = Compress(state);
  return ShareBytes(WriteMessage(wire::CreateSnapshotDirect, hash, &compressed));
}

}  // namespace

Publisher::Publisher(const World& world, const HostOptions& options, TickLink& link)
    : world_(world),
      options_(options),
      link_(link),
      ticks_per_update_(TicksPerUpdate(world.pack(), options)),
      logged_columns_(LoggedColumns(world.state())) {
  PublishBoard();
}

void Publisher::OnTick(std::span<const Command> commands) {
  std::vector<uint8_t> bytes;
  EncodeCommands(commands, bytes);
  link_.Tell(news::TickMade{
      world_.tick(),
      ShareBytes(WriteMessage(wire::CreateFrameDirect, world_.tick().count, world_.tick_hash(),
                              commands.empty() ? nullptr : &bytes))});
  PublishBoard();
}

void Publisher::OnRestored() {
  link_.Tell(news::WorldReplaced{world_.tick()});
  PublishBoard();
}

void Publisher::OnPhase(Phase phase) {
  link_.Tell(news::PhaseChanged{
      phase, phase == Phase::kEnded ? MatchResultOf(world_.state()) : MatchResult{}});
}

void Publisher::PublishBoard() {
  if (world_.pack().script.file.empty()) return;
  const uint64_t digest = ScriptBoard::DigestOf(world_.state());
  if (std::exchange(board_digest_, digest) != digest)
    link_.Tell(news::BoardChanged{ScriptBoard(world_.state())});
}

void Publisher::EndPeriod() {
  Starting("streams");
  ++periods_;
  link_.Tell(news::PeriodEnded{});
  const std::shared_ptr<const StreamDemand> demand = link_.status().demand;
  // Events last for one tick, and an update covers several.
  for (auto& [view_team, team] : teams_) {
    const auto wanted = demand->find(view_team);
    if (wanted != demand->end() && !wanted->second.events.empty()) {
      team.events.Note(world_.state(), wanted->second.events, view_team);
    } else {
      team.events.Clear();
    }
  }
  for (const auto& [view_team, wanted] : *demand) {
    if ((periods_ + (view_team ? *view_team + 1 : 0)) % ticks_per_update_ == 0)
      Capture(view_team, wanted);
  }
  Starting("sending");
  link_.wake()();
  Starting({});
}

void Publisher::Capture(ViewTeam view_team, const TeamDemand& demand) {
  std::unique_ptr<StreamCapture> capture = link_.TakeSpare();
  if (capture) {
    capture->world.Retake(world_.state(), logged_columns_);
  } else {
    capture = std::make_unique<StreamCapture>(
        StreamCapture{WorldCapture(world_.state(), logged_columns_)});
  }
  Team& team = teams_[view_team];
  capture->period = periods_;
  capture->update = ++team.updates;
  team.events.MoveTo(capture->events);
  capture->hidden = HiddenSquadsOf(world_.state());
  capture->economies.clear();
  capture->heroes.clear();
  for (const uint16_t slot : demand.slots) {
    capture->economies[slot] = WriteSlotEconomy(EconomyOf(world_.state(), slot));
    if (const PlayerSlotState& seat = world_.Get<Match>().seats[slot]; seat.hero)
      capture->heroes[slot] = {seat.hero, HeroOf(world_.state(), slot), seat.respawn_due};
  }
  link_.Offer(view_team, std::move(capture));
}

bool Publisher::AnswerSnapshotRequest() {
  if (!link_.TakeSnapshotRequest()) return false;
  link_.Tell(news::SnapshotTaken{
      RunInBackground(options_.background, SnapshotMessage, world_.Save(), world_.tick_hash())});
  link_.wake()();
  return true;
}

void Publisher::Starting(std::string_view work) const {
  if (options_.observer != nullptr) options_.observer->Starting(work);
}

}  // namespace phalanx
