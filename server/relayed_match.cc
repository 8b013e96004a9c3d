#include "server/relayed_match.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "program/log.h"
#include "server/match_files.h"

namespace phalanx {

RelayedMatch::RelayedMatch(const ServerOptions& server, const ServerKeys& keys,
                           const Registry& registry, std::optional<uint32_t> rules, Machine machine,
                           UdpLoop& loop, std::unique_ptr<StandbyJournal> journal)
    : loop_(loop),
      tokens_({.url = journal ? server.standby : server.relay,
               .admin_token = ToBase64(keys.admin),
               .name = journal ? "standby" : "relay",
               .lockstep = true,
               .relay = true,
               .standby = journal != nullptr}),
      journal_(std::move(journal)),
      follower_(registry,
                {.token = [this] { return NextToken(); },
                 .send = [this](const Address& to, auto bytes) { socket_->Send(to, bytes); },
                 .delay = NetTime(static_cast<int64_t>(server.delay_seconds.value_or(0) * 1e6)),
                 .rules = rules,
                 .log = LogHostLine,
                 .journal = journal_.get()},
                machine) {}

RelayedMatch::~RelayedMatch() {
  Close();
  follower_.upstream().Close(SteadyUnixTime());
}

// Each connection has a new socket, as the upstream may come back at an address of another family.
std::optional<std::vector<uint8_t>> RelayedMatch::NextToken() {
  std::optional<std::vector<uint8_t>> token = tokens_.Next();
  if (!token) {
    const absl::Status& error = tokens_.last_error();
    if (tokens_.is_refused()) {
      refusal_ = error;
    } else if (!error.ok() && std::exchange(logged_error_, Message(error)) != Message(error)) {
      Log(LogLevel::kWarning, "waiting for the upstream: {}", logged_error_);
    }
    return std::nullopt;
  }
  logged_error_.clear();
  absl::StatusOr<std::unique_ptr<UdpSocket>> socket =
      tokens_.OpenFor(*token, loop_, [this](const Address& from, std::span<const uint8_t> bytes) {
        follower_.upstream().Receive(from, bytes, SteadyUnixTime());
      });
  if (!socket.ok()) {
    refusal_ = socket.status();
    return std::nullopt;
  }
  socket_ = *std::move(socket);
  return token;
}

absl::Status RelayedMatch::fault() const {
  return follower_.failure() ? IoFailure(*follower_.failure()) : refusal_;
}

absl::StatusOr<bool> RelayedMatch::Load() {
  follower_.Advance(SteadyUnixTime());
  if (has_journal()) {
    ReportStandbyFault();
  } else {
    PHALANX_RETURN_IF_ERROR(fault());
  }
  return follower_.world() != nullptr;
}

// A standby that can follow no further may hold the only copy of the match, so it stays.
void RelayedMatch::ReportStandbyFault() {
  absl::Status cause = fault();
  if (journal_->recorder() != nullptr) cause.Update(journal_->recorder()->status());
  if (!cause.ok() && !std::exchange(has_logged_fault_, true))
    Log(LogLevel::kError, "this standby copies no more, and keeps its journal: {}", Message(cause));
}

bool RelayedMatch::is_in_sync() const {
  return has_journal() && follower_.upstream().is_in_sync() && journal_->recorder() != nullptr &&
         journal_->recorder()->status().ok();
}

Promotion RelayedMatch::Promote() {
  Close();
  Promotion promotion{follower_.Promote(SteadyUnixTime())};
  if (promotion.world) promotion.art_store = follower_.upstream().store();
  journal_.reset();
  return promotion;
}

void RelayedMatch::Open(const Context& context) {
  Prepare(context);
  follower_.Configure(options());
  follower_.Publish(options(), link());
  OpenGateway();
}

bool RelayedMatch::MakeTick(NetTime now) {
  const bool ticked = follower_.Advance(now);
  metrics().ObserveUpstream(health());
  if (has_journal()) ReportStandbyFault();
  return ticked;
}

UpstreamHealth RelayedMatch::health() const {
  const Upstream& upstream = follower_.upstream();
  return {upstream.is_connected() || upstream.is_over(), follower_.Lag(SteadyUnixTime()),
          upstream.reconnects()};
}

// Stopping a relay does not end the match, so its clients must not be told that it has.
bool RelayedMatch::is_abandoned() const {
  return phase() != Phase::kEnded && (is_stopped_ || (!fault().ok() && !has_journal()));
}

HostCounts RelayedMatch::counts() const {
  HostCounts counts = link().status().counts;
  counts.desyncs += follower_.desyncs();
  return counts;
}

HttpResponse RelayedMatch::Control(const std::string& name) {
  return HttpResponse::Error(409, fmt::format("a {} cannot {} a match; ask its origin",
                                              journal_ ? "standby" : "relay", name));
}

absl::Status RelayedMatch::Finish() {
  const uint64_t reconnects = follower_.upstream().reconnects();
  PrintSummary(
      {{"role", journal_ ? "standby" : "relay"},
       {"replay", journal_ ? Json(journal_->path()) : Json()},
       {"reconnects", reconnects}},
      fmt::format("relayed with {} reconnects and {} desyncs", reconnects, follower_.desyncs()));
  if (phase() != Phase::kEnded) return fault();
  if (!journal_) return absl::OkStatus();
  PHALANX_RETURN_IF_ERROR(journal_->Finish(world()));
  FitReplayForRelease1(journal_->path(), world().pack());
  return absl::OkStatus();
}

}  // namespace phalanx
