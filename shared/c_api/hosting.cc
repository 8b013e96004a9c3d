// A match in the caller's process.

#include "c_api/handle.h"
#include "io/path.h"
#include "local/local_host.h"
#include "local/opponents.h"
#include "replay/playback.h"
#include "sim/core/match_state.h"

namespace phalanx::c_api {
namespace {

std::optional<Address> AddressOrNone(const char* text, const char* name) {
  if (text == nullptr) return std::nullopt;
  std::string error;
  if (const std::optional<Address> address = ResolveAddress(text, error)) return address;
  throw UsageError{PHALANX_ERROR_ARGUMENT, std::string(name) + ": " + error};
}

IfExists IfExistsOf(const char* path, uint32_t flags) {
  if ((flags & PHALANX_REPLACE) != 0) return IfExists::kReplace;
  if (std::error_code error;
      path != nullptr && std::filesystem::is_regular_file(PathOf(path), error))
    throw UsageError{PHALANX_ERROR_IO,
                     std::string(path) + ": exists already; PHALANX_REPLACE replaces it"};
  return IfExists::kRefuse;
}

LocalHostOptions HostingOf(const phalanx_host_options& options) {
  constexpr uint32_t kKnown = PHALANX_REPLACE | PHALANX_WAIT_FOR_READY | PHALANX_NO_COMMANDERS;
  Require((options.flags & ~kKnown) == 0, PHALANX_ERROR_ARGUMENT,
          "the options have a flag that this library does not know");
  LocalHostOptions hosting{
      .min_players = options.min_players,
      .waits_for_ready = (options.flags & PHALANX_WAIT_FOR_READY) != 0,
      .replay_path = TextOr(options.record),
      .if_exists = IfExistsOf(options.record, options.flags),
      .listen = AddressOrNone(options.listen, "`listen`"),
      .public_address = AddressOrNone(options.public_address, "`public_address`")};
  Require(!hosting.listen || !hosting.listen->IsWildcard() || hosting.public_address,
          PHALANX_ERROR_ARGUMENT, "a host that listens on every address needs a `public_address`");
  if (options.send != nullptr) {
    hosting.send_to_peer = [send = options.send, user = options.user](
                               uint64_t peer, std::span<const uint8_t> datagram) {
      send(user, peer, datagram.data(), static_cast<uint32_t>(datagram.size()));
    };
  }
  if (options.log != nullptr) {
    hosting.log = [log = options.log, user = options.user](bool warning, const std::string& line) {
      log(user, warning ? PHALANX_LOG_WARNING : PHALANX_LOG_INFO, PlainLine(line).c_str());
    };
  }
  return hosting;
}

std::unique_ptr<World> NewBattle(const phalanx_host_options& options, const Registry& registry,
                                 Machine machine, ArtPacks& art) {
  auto pack = Checked(ReadBuild(NonNull(options.build, "the options' `build`"),
                                TextOr(options.scenario), registry, &art),
                      PHALANX_ERROR_IO);
  if ((options.flags & PHALANX_NO_COMMANDERS) == 0)
    pack = WithStandardOpponents(pack, std::nullopt);
  const Settings& settings = pack->settings[0];
  const uint64_t usual_seed = settings.has_seed ? settings.seed : SecureRandom64();
  return std::make_unique<World>(pack, registry, options.seed != 0 ? options.seed : usual_seed,
                                 machine);
}

std::unique_ptr<World> LoadedBattle(const phalanx_host_options& options, const Registry& registry,
                                    Machine machine, ArtPacks& art) {
  Require(options.scenario == nullptr && options.seed == 0, PHALANX_ERROR_ARGUMENT,
          "a saved game has its own scenario and seed");
  std::error_code error;
  Require(options.record == nullptr ||
              !std::filesystem::equivalent(PathOf(options.load), PathOf(options.record), error),
          PHALANX_ERROR_ARGUMENT, "`record` would write over the file that `load` names");
  const Replay saved = Checked(ReadReplay(options.load), PHALANX_ERROR_IO);
  Check(saved.CheckUndamaged(), PHALANX_ERROR_IO);
  art = {saved.start.art, std::make_shared<PackStore>(TextOr(options.build))};
  return Checked(SeekTo(saved, saved.last_tick(), registry, machine), PHALANX_ERROR_IO);
}

JoinRequest RequestOf(const phalanx_join* given) {
  const phalanx_join join = CopyIn(given, "the join");
  constexpr uint32_t kKnown = PHALANX_JOIN_LOCKSTEP | PHALANX_JOIN_SPECTATE | PHALANX_JOIN_TRUSTED;
  Require((join.flags & ~kKnown) == 0, PHALANX_ERROR_ARGUMENT,
          "the join has a flag that this library does not know");
  return {.name = TextOr(join.name),
          .mode = (join.flags & PHALANX_JOIN_LOCKSTEP) != 0 ? ClientMode::kLockstep
                                                            : ClientMode::kStreamed,
          .slot = TextOr(join.slot),
          .spectate = (join.flags & PHALANX_JOIN_SPECTATE) != 0,
          .rejoin = TextOr(join.rejoin),
          .privileged = (join.flags & PHALANX_JOIN_TRUSTED) != 0};
}

template <class T>
T Granted(absl::StatusOr<T> result) {
  const bool is_full = absl::IsResourceExhausted(result.status());
  return Checked(std::move(result), is_full ? PHALANX_ERROR_FULL : PHALANX_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace phalanx::c_api

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

struct phalanx_host {  // NOLINT(readability-identifier-naming)
  explicit phalanx_host(const phalanx_host_options& options)
      : workers(options.parallel_for, options.user) {
    LocalHostOptions hosting = HostingOf(options);
    auto world = (options.load != nullptr ? LoadedBattle : NewBattle)(
        options, registry, workers.machine(), hosting.art);
    match = Checked(LocalHost::Create(std::move(world), std::move(hosting)), PHALANX_ERROR_IO);
  }

  const Registry registry = NamedRegistry();
  const EngineThreads workers;
  std::unique_ptr<LocalHost> match;
  float speed = 1;
  CallGate gate;
  // What the last call's pointers refer to.
  JoinGrant grant;
  std::string error;
};

namespace {

phalanx_status WithHost(phalanx_host* host, const auto& work) noexcept {
  if (host == nullptr) return Fail(PHALANX_ERROR_NULL, "the host is null");
  return host->gate.Run([&] { work(*host->match); });
}

}  // namespace

phalanx_status phalanx_host_create(const phalanx_host_options* options, phalanx_host** host) {
  return Guard([&] {
    NonNull(host, "the place for the host");
    *host = new phalanx_host(CopyIn(options, "the options"));
  });
}

phalanx_status phalanx_host_destroy(phalanx_host* host) {
  const phalanx_status status = WithHost(host, [](LocalHost& match) { match.Close(); });
  if (status != PHALANX_OK && status != PHALANX_ERROR_INTERNAL) return status;
  delete host;
  return PHALANX_OK;
}

phalanx_status phalanx_host_run(phalanx_host* host, double seconds) {
  return WithHost(host, [&](LocalHost& match) {
    Require(seconds >= 0, PHALANX_ERROR_ARGUMENT, "the seconds must be a number, and not negative");
    match.Run(NetTimeOf(std::min(seconds, kLongestFrameSeconds) * host->speed));
  });
}

phalanx_status phalanx_host_step(phalanx_host* host, uint32_t ticks) {
  return WithHost(host, [&](LocalHost& match) {
    Require(ticks <= 1'000'000, PHALANX_ERROR_ARGUMENT, "the limit is 1,000,000 ticks");
    for (uint32_t i = 0; i < ticks; ++i) match.Step();
  });
}

phalanx_status phalanx_host_set_speed(phalanx_host* host, float speed) {
  return WithHost(host, [&](LocalHost& match) {
    Require(speed >= 1 / kMostSpeed && speed <= kMostSpeed, PHALANX_ERROR_ARGUMENT,
            "the speed must be from 1/16 to 16");
    Require(speed == 1 || !match.serves_others(), PHALANX_ERROR_ARGUMENT,
            "a host that serves other machines keeps to a speed of 1");
    host->speed = speed;
  });
}

phalanx_status phalanx_host_set_paused(phalanx_host* host, uint32_t paused) {
  return WithHost(host, [&](LocalHost& match) {
    Require(match.phase() == Phase::kRunning || match.phase() == Phase::kPaused,
            PHALANX_ERROR_WRONG_ORDER, "the battle has not begun, or is over");
    match.SetPaused(paused != 0);
  });
}

phalanx_status phalanx_host_stop(phalanx_host* host) {
  return WithHost(host, [](LocalHost& match) { match.Stop(); });
}

phalanx_status phalanx_host_save(phalanx_host* host, const char* path, uint32_t flags) {
  return WithHost(host, [&](LocalHost& match) {
    Require((flags & ~uint32_t{PHALANX_REPLACE}) == 0, PHALANX_ERROR_ARGUMENT,
            "the only flag for a save is PHALANX_REPLACE");
    NonNull(path, "the path");
    Check(match.Save(path, IfExistsOf(path, flags)), PHALANX_ERROR_IO);
  });
}

phalanx_status phalanx_host_get_standing(phalanx_host* host, phalanx_host_standing* standing) {
  return WithHost(host, [&](LocalHost& match) {
    const OutStruct answer(standing, "the standing");
    const World& world = match.world();
    const Ref<Team> winner = world.Get<Match>().status[0].winner;
    host->error = Message(match.recording_status());
    answer.Write({.phase = static_cast<uint32_t>(match.phase()),
                  .error = host->error.c_str(),
                  .hash = world.tick_hash(),
                  .tick = world.tick().count,
                  .winner = winner ? winner.index : PHALANX_NONE,
                  .clients = match.clients(),
                  .port = match.port()});
  });
}

phalanx_status phalanx_host_join(phalanx_host* host, const phalanx_join* join,
                                 const phalanx_options* options, phalanx_client** client) {
  return WithHost(host, [&](LocalHost& match) {
    NonNull(client, "the place for the client");
    const JoinRequest request = RequestOf(join);
    // The role is taken last, so that a mistake in the options leaves its slot free.
    const std::shared_ptr<LocalLink> link = match.MakeLink();
    auto made = std::make_unique<phalanx_client>(
        OptionsOrNone(options),
        [&](const FeedContext& context) { return std::make_unique<MatchFeed>(context, link); });
    Granted(link->TakeRole(request));
    *client = made.release();
  });
}

phalanx_status phalanx_host_admit(phalanx_host* host, const phalanx_join* join,
                                  phalanx_grant* grant) {
  return WithHost(host, [&](LocalHost& match) {
    const OutStruct answer(grant, "the grant");
    const JoinRequest request = RequestOf(join);
    Require(match.serves_others(), PHALANX_ERROR_ABSENT,
            "the host has neither `listen` nor `send`");
    host->grant = Granted(match.Admit(request));
    answer.Write({.slot = IndexOrNone(host->grant.ticket.slot),
                  .token = host->grant.token.data(),
                  .rejoin = host->grant.rejoin.c_str()});
  });
}

phalanx_status phalanx_host_receive(phalanx_host* host, uint64_t peer, const uint8_t* datagram,
                                    uint32_t size) {
  return WithHost(host, [&](LocalHost& match) {
    NonNull(datagram, "the datagram");
    Require(match.has_peers(), PHALANX_ERROR_ABSENT, "the host has no `send` callback");
    match.ReceiveFromPeer(peer, {datagram, size});
  });
}
