#include "tests/host/simulation/simulated_server.h"

#include <stdexcept>
#include <utility>

#include "tests/host/rig.h"

namespace phalanx {

SimulatedServer::SimulatedServer(ClusterNetwork& network, const LinkConditions& link,
                                 const ServerKeys& keys, std::string journal_path)
    : node(network.AddNode(link)), drive(std::move(journal_path)), network_(network), keys_(keys) {
  node.receive = std::bind_front(&SimulatedServer::Receive, this);
}

// A process that has died in a write runs on to the end of its step, unheard.
DatagramSink SimulatedServer::Sender() {
  return [this](const Address& to, std::span<const uint8_t> bytes) {
    if (!drive.is_writer_dead()) network_.Send(node, to, bytes);
  };
}

HostOptions SimulatedServer::WithSharedOptions(HostOptions options) const {
  options.token_key = keys_.token;
  options.public_addresses = {node.address};
  options.timeout_seconds = 2;
  options.updates_per_second = 5;
  options.background = std::launch::deferred;
  return options;
}

RecorderOptions SimulatedServer::Recording() {
  return {.journal = true,
          .signing_key = keys_.signing,
          .keyframe_ticks = 60,
          .background = std::launch::deferred,
          .disk = std::bind_front(&SimulatedDrive::Open, &drive)};
}

void SimulatedServer::HostMatch(std::shared_ptr<const Pack> pack, uint64_t seed,
                                HostOptions terms) {
  world_ = std::make_unique<World>(std::move(pack), TestRegistry(), seed);
  recorder_ = Must(Recorder::Create(drive.path(), IfExists::kRefuse, *world_, Recording()));
  StartHost(std::move(terms));
}

void SimulatedServer::Resume(std::optional<Promotion> promotion) {
  drive.Repair();
  std::optional<ResumedMatch> match =
      Must(ResumedMatch::Read(drive.path(), TestRegistry(), {}, std::move(promotion)));
  if (!match) throw std::runtime_error("the journal has no match");
  world_ = std::move(match->world);
  recorder_ = Must(Recorder::Resume(match->replay, Recording()));
  HostOptions options;
  match->Configure(options);
  StartHost(std::move(options));
}

void SimulatedServer::StartHost(HostOptions options) {
  options.journal = recorder_.get();
  options.journal_path = drive.path();
  synced_tick_ = world_->tick();
  host_ = std::make_unique<Host>(*world_, WithSharedOptions(std::move(options)), Sender(),
                                 network_.now());
}

void SimulatedServer::RunRelay(TokenSource tokens, NetTime delay) {
  drive.Repair();
  Follow({.token = std::move(tokens), .delay = delay});
}

void SimulatedServer::RunStandby(TokenSource tokens) {
  drive.Repair();
  copy_ = Must(StandbyJournal::Open(drive.path(), /*keeps_file=*/true, Recording()));
  Follow({.token = std::move(tokens), .journal = copy_.get()});
}

void SimulatedServer::Follow(UpstreamOptions&& options) {
  options.send = Sender();
  relay_options_ = WithSharedOptions({});
  link_ = std::make_unique<TickLink>();
  follower_ = std::make_unique<Follower>(TestRegistry(), std::move(options));
}

void SimulatedServer::Promote() {
  gateway_.reset();
  Promotion promotion{follower_->Promote(network_.now())};
  follower_.reset();
  copy_.reset();
  Resume(std::move(promotion));
}

void SimulatedServer::Kill() {
  drive.KillWriter();
  host_.reset();
  recorder_.reset();
  gateway_.reset();
  follower_.reset();
  copy_.reset();
  node.stalled_until = {};
  node.unread.clear();
}

// A relay has two sockets, and here both have one address. Each ignores the other's datagrams.
void SimulatedServer::Receive(const Address& from, std::span<const uint8_t> bytes) {
  if (!is_running()) return;
  if (host_) host_->Receive(from, bytes, network_.now());
  if (follower_) follower_->upstream().Receive(from, bytes, network_.now());
  if (gateway_) gateway_->Receive(from, bytes, network_.now());
}

void SimulatedServer::Step() {
  if (!is_running() || network_.IsStalled(node)) return;
  const NetTime now = network_.now();
  // This stands for DiskQueue's thread that syncs once a second.
  if (now >= next_sync_) {
    next_sync_ = now + std::chrono::seconds(1);
    drive.Sync();
    if (host_ && recorder_->status().ok()) synced_tick_ = world_->tick();
  }
  if (follower_) return StepFollower();
  while (host_->Advance(now)) continue;
  host_->Flush(now);
  if (host_->IsFinished(now)) host_->DisconnectAll(now);
}

void SimulatedServer::StepFollower() {
  const NetTime now = network_.now();
  while (follower_->Advance(now)) continue;
  if (!gateway_ && follower_->world() != nullptr) {
    follower_->Configure(relay_options_);
    follower_->Publish(relay_options_, *link_);
    gateway_ =
        std::make_unique<Gateway>(*follower_->world(), relay_options_, *link_, Sender(), now);
  }
  if (!gateway_) return;
  follower_->AnswerSnapshotRequest();
  gateway_->Turn(now);
}

absl::Status SimulatedServer::Finish() {
  return host_ ? recorder_->Finish(*world_) : copy_->Finish(*follower_->world());
}

absl::StatusOr<JoinGrant> SimulatedServer::Join(const JoinRequest& request) {
  if (!can_answer() || (!host_ && !gateway_)) return absl::UnavailableError("no server answers");
  return (host_ ? host_->allocator() : gateway_->allocator()).Join(request, network_.now());
}

}  // namespace phalanx
