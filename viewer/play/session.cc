#include "viewer/play/session.h"

#include <algorithm>

#include "launch/scenario.h"
#include "launch/seed.h"
#include "launch/slot_name.h"
#include "local/opponents.h"
#include "lua/script_host.h"
#include "net/crypto.h"
#include "program/log.h"
#include "replay/playback.h"
#include "sim/agents/agents.h"
#include "viewer/play/live_session.h"
#include "viewer/play/recorded_session.h"

namespace phalanx::viewer {
namespace {

// A replay holds only the hashes of its art, which another machine's cache will lack.
absl::StatusOr<Art> ArtOfReplay(const Replay& replay, const Registry& registry) {
  ArtPacks packs = ArtInCache(replay.start.art);
  const auto is_there = [&](uint64_t hash) { return packs.store->Find(hash).has_value(); };
  if (!packs.hashes.empty() && std::ranges::all_of(packs.hashes, is_there)) return packs.Open();
  ArtPacks standard;
  PHALANX_RETURN_IF_ERROR(
      LoadScenario(
          {.name = "skirmish", .rules = std::to_string(replay.start.rules), .every_figure = true},
          registry, &standard)
          .status());
  packs.store = standard.store;
  if (!std::ranges::all_of(packs.hashes, is_there)) {
    Log(LogLevel::kWarning,
        "{}: some of its art is not in the cache, so the standard characters stand in; opening "
        "its scenario once bakes it",
        replay.file.path());
  }
  packs.hashes.insert(packs.hashes.begin(), standard.hashes.begin(), standard.hashes.end());
  return packs.Open();
}

std::unique_ptr<Session> PlayLive(std::unique_ptr<Uplink> uplink, const ViewerOptions& options,
                                  const Registry& registry, Machine machine) {
  auto session = std::make_unique<LiveSession>(registry, std::move(uplink), machine);
  session->KeepCorpses(options.bodies);
  return session;
}

absl::StatusOr<std::unique_ptr<Session>> OpenReplay(const ViewerOptions& options,
                                                    const Registry& registry, Machine machine) {
  if (options.seed || options.agents || !options.rules.empty())
    return BadInput(options.source + ": is a replay; --seed, --agents and --rules need a scenario");
  PHALANX_ASSIGN_OR_RETURN(Replay replay, ReadReplay(options.source));
  if (replay.ending != Replay::Ending::kClosed) {
    Log(LogLevel::kWarning, "{}: {}; it plays up to tick {}", options.source, replay.fault,
        replay.last_tick().count);
  }
  const Tick tick{options.tick.value_or(replay.start.tick.count)};
  const Tick lead_in = tick > replay.last_tick() || tick < replay.start.tick
                           ? tick
                           : std::max(replay.start.tick, LeadInTo(tick, {replay.start.tick_rate}));
  PHALANX_ASSIGN_OR_RETURN(auto world, SeekTo(replay, lead_in, registry, machine));
  PHALANX_ASSIGN_OR_RETURN(const auto slot, ChosenSlot(world->pack(), options.slot));
  PHALANX_ASSIGN_OR_RETURN(Art art, ArtOfReplay(replay, registry));
  auto session =
      std::make_unique<RecordedSession>(std::move(world), std::move(replay), std::move(art), slot);
  session->KeepCorpses(options.bodies);
  PHALANX_RETURN_IF_ERROR(session->PlayTo(tick, options.inspect));
  if (options.is_headless()) session->AwaitCorpses();
  return session;
}

absl::StatusOr<std::unique_ptr<Session>> OpenScenario(const ViewerOptions& options,
                                                      const Registry& registry, Machine machine) {
  ArtPacks packs;
  PHALANX_ASSIGN_OR_RETURN(auto pack, LoadScenario(options.scenario(), registry, &packs));
  PHALANX_ASSIGN_OR_RETURN(const auto slot, ChosenSlot(*pack, options.slot));
  const uint16_t played = slot.value_or(DefaultSlot(*pack));
  if (!options.is_headless() && options.opponent == "commander")
    pack = WithStandardOpponents(pack, options.spectate ? std::nullopt : std::optional(played));
  // A picture is the same each time, and a match is not.
  const uint64_t seed =
      ChooseSeed(options.seed, *pack, options.is_headless() ? 1 : SecureRandom64());
  auto world = std::make_unique<World>(pack, registry, seed, machine);
  const Tick tick{options.tick.value_or(0)};
  if (!options.is_headless()) {
    while (world->tick() < tick && !world->ended()) ScriptHost().Advance(*world);
    PHALANX_ASSIGN_OR_RETURN(auto uplink,
                             HostLocally(std::move(world), std::move(packs), played, options));
    return PlayLive(std::move(uplink), options, registry, machine);
  }
  PHALANX_ASSIGN_OR_RETURN(Art art, packs.Open());
  auto session =
      std::make_unique<RecordedSession>(std::move(world), std::nullopt, std::move(art), slot);
  session->KeepCorpses(options.bodies);
  PHALANX_RETURN_IF_ERROR(session->PlayTo(tick, options.inspect));
  return session;
}

}  // namespace

absl::StatusOr<std::optional<uint16_t>> ChosenSlot(const Pack& pack, const std::string& name) {
  if (name.empty()) return std::optional<uint16_t>();
  const absl::StatusOr<uint16_t> slot = FindSlot(name, pack);
  if (!slot.ok()) return BadInput("--slot: " + Message(slot.status()));
  return *slot;
}

uint16_t DefaultSlot(const Pack& pack) {
  const auto found = std::ranges::find_if(
      pack.slots, [](const Slot& slot) { return static_cast<bool>(slot.hero); });
  if (found != pack.slots.end()) return static_cast<uint16_t>(found - pack.slots.begin());
  const auto slot_of = [](const Army& army) { return army.slot.index; };
  return pack.armies.empty() ? 0 : slot_of(std::ranges::min(pack.armies, {}, slot_of));
}

absl::StatusOr<std::unique_ptr<Session>> OpenSession(const ViewerOptions& options,
                                                     const Registry& registry, Machine machine) {
  if (options.url.empty() == options.source.empty())
    return BadInput("name one thing to open: a SCENARIO, a REPLAY, or a server with --join URL");
  const bool is_replay = options.source.ends_with(".phr") || LooksLikeReplay(options.source);
  if ((is_replay || !options.url.empty()) && !(options.mods.empty() && options.overrides.empty()))
    return BadInput("--mod and --set need a scenario, and not a replay or a server");
  if (!options.url.empty()) {
    if (options.seed || options.agents || !options.rules.empty())
      return BadInput(
          "--seed, --agents and --rules are the server's to choose, so they cannot go with --join");
    PHALANX_ASSIGN_OR_RETURN(auto uplink, JoinServer(options));
    return PlayLive(std::move(uplink), options, registry, machine);
  }
  return is_replay ? OpenReplay(options, registry, machine)
                   : OpenScenario(options, registry, machine);
}

}  // namespace phalanx::viewer
