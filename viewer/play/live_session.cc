#include "viewer/play/live_session.h"

#include <algorithm>
#include <thread>

#include "sim/agents/agents.h"
#include "state/field.h"

namespace phalanx::viewer {

LiveSession::LiveSession(const Registry& registry, std::unique_ptr<Uplink> uplink, Machine machine)
    : Session(registry),
      uplink_(std::move(uplink)),
      client_(registry, MakeClientOptions(machine), SteadyUnixTime()) {}

ClientOptions LiveSession::MakeClientOptions(Machine machine) {
  return {.token = [this] { return uplink_->NextToken(); },
          .send = [this](const Address& to,
                         std::span<const uint8_t> bytes) { uplink_->Send(to, bytes); },
          .machine = machine,
          .most_ticks_per_update = 30,  // A software renderer's frame lasts many ticks.
          .on_tick =
              [this](const World& world) {
                inspector_.AfterTick(world);
                builder_.NoteDeaths(world);
              },
          .on_refusal =
              [this](uint16_t /*code*/, Refusal why) {
                const auto names = SplitNames(NamesOf(why));
                const auto index = static_cast<size_t>(why);
                std::string text =
                    "Refused: " + std::string(index < names.size() ? names[index] : "");
                std::ranges::replace(text, '_', ' ');
                notices_.push_back(std::move(text));
              },
          .on_chat = [this](const ChatLine& line) { heard_.push_back({line}); },
          .on_notice = [this](const std::string& text) { notices_.push_back(text); },
          .packs = std::make_shared<PackStore>(uplink_->pack_folder()),
          .wants_art = true};
}

absl::Status LiveSession::Update(double seconds) {
  // A download's pace depends on its acks, so it gets more than one turn in a frame.
  constexpr NetTime kTurns = std::chrono::milliseconds(50);
  NetTime enough = SteadyUnixTime() + kTurns;
  while (true) {
    const size_t missing = client_.art_packs_missing();
    uplink_->Poll([this](const Address& from, std::span<const uint8_t> bytes) {
      client_.Receive(from, bytes, SteadyUnixTime());
    });
    client_.Update(SteadyUnixTime());
    // Cached art is all loaded now. Otherwise each pack would show placeholders for another frame.
    if (client_.art_packs_missing() < missing) enough = SteadyUnixTime() + kTurns;
    const bool settled =
        client_.state() == ClientState::kPlaying && client_.art_packs_missing() == 0;
    if (settled || client_.is_over() || SteadyUnixTime() > enough) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  Report(seconds);
  if (client_.state() != ClientState::kFailed) return absl::OkStatus();
  return IoFailure((client_.pack() != nullptr ? "lost the connection to " : "could not play on ") +
                   uplink_->name() + ": " + client_.error());
}

void LiveSession::Report(double seconds) {
  constexpr double kHeardSeconds = 20;
  for (HeardLine& heard : heard_) heard.age += seconds;
  std::erase_if(heard_, [](const HeardLine& heard) { return heard.age > kHeardSeconds; });

  using Phase = SessionStatus::Phase;
  const ClientState state = client_.state();
  const Prediction* prediction = client_.prediction();
  status_ = {.phase = state == ClientState::kFinished  ? Phase::kEnded
                      : state == ClientState::kPlaying ? Phase::kPlaying
                      : state == ClientState::kLoading ? Phase::kLoading
                                                       : Phase::kConnecting,
             .tick = client_.tick(),
             .slot = client_.role().slot,
             .team = client_.role().team,
             .is_streamed = !client_.role().lockstep,
             .result = state == ClientState::kFinished ? client_.result() : std::nullopt,
             .squads = client_.Squads(),
             .art_packs = client_.packs().packs(true) - client_.packs().packs(false),
             .art_packs_missing = client_.art_packs_missing(),
             .connections_lost = client_.counts().connections_lost,
             .bytes_received = client_.counts().bytes_received,
             .corrections = prediction != nullptr ? prediction->counts().corrections : 0,
             .round_trip_ms = static_cast<float>(client_.round_trip().count()) / 1000};
  const size_t units = client_.pack() != nullptr ? client_.pack()->units.size() : 0;
  std::erase_if(status_.squads, [&](const SquadSummary& squad) { return squad.unit >= units; });
  status_.hero = ReadHero(client_);
  status_.economy = client_.economy();
  std::span<const SeenAgent> agents;
  if (!client_.role().lockstep && client_.pack() != nullptr) agents = client_.DrawnAgents();
  status_.banners = banner_tracker_.Update(client_.Banners(), agents, static_cast<float>(seconds));
}

void LiveSession::Skip() {
  for (const Ref<Timeline> timeline : presenter_.Skip()) {
    if (status_.slot) client_.Order(SkipCommand(*status_.slot, timeline.index));
  }
}

std::vector<InspectedPart> LiveSession::Inspect(uint32_t id) {
  if (client_.world() == nullptr) return DescribeSeen(*scene().pack, client_.DrawnAgents(), id);
  client_.Trace(AgentId{id}.index());
  return inspector_.Describe(*client_.world(), {id});
}

}  // namespace phalanx::viewer
