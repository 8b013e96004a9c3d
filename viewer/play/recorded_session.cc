#include "viewer/play/recorded_session.h"

#include "sim/agents/agents.h"
#include "sim/ai/think.h"
#include "sim/animation/motion_matching/pose_choice.h"
#include "sim/core/match_state.h"

namespace phalanx::viewer {
namespace {

// In agent-ticks of simulation: some milliseconds, and some seconds.
constexpr int64_t kScoutingPerFrame = 60'000;
constexpr int64_t kScoutingPerPicture = 100'000'000;

}  // namespace

RecordedSession::RecordedSession(std::unique_ptr<World> world, std::optional<Replay> replay,
                                 Art art, std::optional<uint16_t> fog)
    : Session(world->registry()),
      player_(std::move(world), std::move(replay), [this](const World& made) { AfterTick(made); }),
      art_(std::move(art)) {
  player_.controls().fog = fog;
  if (player_.replay()) scout_.emplace(*player_.replay());
  Report();
}

void RecordedSession::AfterTick(const World& world) {
  if (scout_) scout_->MarkNoted(world.tick());
  inspector_.AfterTick(world);
  builder_.NoteDeaths(world);
}

void RecordedSession::Scout(int64_t agent_ticks) {
  if (scout_ && builder_.keeps_corpses()) scout_->Work(player_.world(), agent_ticks, builder_);
}

void RecordedSession::AwaitCorpses() { Scout(kScoutingPerPicture); }

absl::Status RecordedSession::PlayTo(Tick tick, std::optional<uint32_t> inspected) {
  // A camera with an empty frustum, so that the builder records blasts and builds no instances.
  SceneCamera blind;
  blind.view_projection[15] = -1;
  const World& world = player_.world();
  while (world.tick() < LeadInTo(tick, world.pack().rate()) && !player_.is_at_end())
    PHALANX_RETURN_IF_ERROR(player_.Advance());
  if (inspected) Inspect(*inspected);
  while (world.tick() < tick && !player_.is_at_end()) {
    Build(blind);
    PHALANX_RETURN_IF_ERROR(player_.Advance());
  }
  Report();
  if (world.tick() == tick) return absl::OkStatus();
  return BadInput("--tick " + std::to_string(tick.count) + ": the battle ends at tick " +
                  std::to_string(world.tick().count));
}

absl::Status RecordedSession::Update(double seconds) {
  const PlaybackControls& controls = player_.controls();
  const bool glides = !controls.seek && !controls.paused;
  absl::Status status = player_.Update(seconds);
  if (seconds > 0) Scout(kScoutingPerFrame);
  Report(glides ? seconds * controls.speed : 0);
  return status;
}

void RecordedSession::Report(double seconds) {
  const World& world = player_.world();
  const auto& match = world.Get<Match>();
  const auto [slot, team] = player_.observer();
  status_ = {.phase = world.ended() ? SessionStatus::Phase::kEnded : SessionStatus::Phase::kPlaying,
             .tick = world.tick(),
             .team = team};
  if (world.ended()) status_.result = MatchResultOf(world.state());
  if (slot) status_.economy = EconomyOf(world.state(), *slot);
  status_.squads = SummariseSquads(world.state(), slot, team);
  status_.banners = banner_tracker_.Update(BannersFor(world.state(), slot, team), {},
                                           static_cast<float>(seconds));
  const AgentId hero = match.seats[slot.value_or(DefaultSlot(world.pack()))].hero;
  if (world.Get<Agents>().IsAlive(hero)) status_.hero = ReadHero(world.state(), hero.index());
}

const Scene& RecordedSession::Build(const SceneCamera& lens) {
  return builder_.Build(player_.world(), art_, player_.fraction(), status_.team, lens);
}

const Presentation& RecordedSession::Present() {
  const World& world = player_.world();
  return presenter_.Update(world.pack(), ScriptDisplayOf(world.state(), player_.observer()),
                           {world.tick(), player_.fraction()});
}

std::vector<InspectedPart> RecordedSession::Inspect(uint32_t id) {
  State& state = player_.world().mutable_state();
  state.Get<TreeTrace>().watched = state.Get<PoseTrace>().watched = AgentId{id}.index();
  return inspector_.Describe(player_.world(), {id});
}

}  // namespace phalanx::viewer
