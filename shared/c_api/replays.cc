// Opening a replay as a client, and its controls.

#include "builds/read_build.h"
#include "c_api/handle.h"
#include "c_api/replay_feed.h"

namespace phalanx::c_api {
namespace {

Replay ReadReplayFrom(const phalanx_replay& source) {
  Require(source.path != nullptr || source.bytes != nullptr, PHALANX_ERROR_NULL,
          "the replay's `path` and `bytes` are both null");
  Require(source.path == nullptr || source.bytes == nullptr, PHALANX_ERROR_ARGUMENT,
          "the replay has both a `path` and `bytes`");
  if (source.path != nullptr) return Checked(ReadReplay(source.path), PHALANX_ERROR_IO);
  return Checked(
      ReadReplay(File::InMemory("the replay", {source.bytes, source.bytes + source.byte_count})),
      PHALANX_ERROR_IO);
}

ReplayFeed& ReplayOf(const Handle& handle) {
  auto* replay = dynamic_cast<ReplayFeed*>(handle.feed.get());
  Require(replay != nullptr, PHALANX_ERROR_ABSENT, "the client plays a match, and has no replay");
  return *replay;
}

}  // namespace
}  // namespace phalanx::c_api

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

phalanx_status phalanx_replay_open(const phalanx_replay* replay, const phalanx_options* options,
                                   phalanx_client** client) {
  return Guard([&] {
    NonNull(client, "the place for the client");
    const phalanx_replay source = CopyIn(replay, "the replay");
    *client = new phalanx_client(OptionsOrNone(options), [&](const FeedContext& context) {
      Replay read = ReadReplayFrom(source);
      Art art;
      if (source.build != nullptr && (context.options.flags & PHALANX_NO_ART) == 0)
        art = Checked(ArtPacks{read.start.art, std::make_shared<PackStore>(source.build)}.Open(),
                      PHALANX_ERROR_IO);
      return std::make_unique<ReplayFeed>(context, std::move(read), std::move(art));
    });
  });
}

phalanx_status phalanx_replay_seek(phalanx_client* client, uint32_t tick) {
  return WithClient(client, [&](Handle& handle) {
    ReplayFeed& replay = ReplayOf(handle);
    handle.presentation = nullptr;
    replay.Seek({tick});
  });
}

phalanx_status phalanx_replay_set_speed(phalanx_client* client, float speed) {
  return WithClient(client, [&](Handle& handle) {
    PlaybackControls& controls = ReplayOf(handle).controls();
    Require(speed >= 0 && speed <= kMostSpeed, PHALANX_ERROR_ARGUMENT,
            "the speed must be from 0 to 16");
    controls.speed = speed;
    controls.paused = speed == 0;
  });
}

phalanx_status phalanx_replay_set_fog(phalanx_client* client, uint32_t slot) {
  return WithClient(client, [&](Handle& handle) {
    PlaybackControls& controls = ReplayOf(handle).controls();
    Require(slot == PHALANX_NONE || slot < handle.pack().slots.size(), PHALANX_ERROR_ARGUMENT,
            "there is no such slot");
    controls.fog = slot == PHALANX_NONE ? std::nullopt : std::optional(static_cast<uint16_t>(slot));
  });
}

phalanx_status phalanx_replay_get_standing(phalanx_client* client,
                                           phalanx_replay_standing* standing) {
  return WithClient(client, [&](Handle& handle) {
    const OutStruct answer(standing, "the standing");
    ReplayFeed& replay = ReplayOf(handle);
    const PlaybackControls& controls = replay.controls();
    answer.Write({.speed = controls.paused ? 0 : controls.speed,
                  .hash = replay.world()->tick_hash(),
                  .first_tick = controls.first.count,
                  .last_tick = controls.last.count});
  });
}
