#include "server/served_match.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "launch/summary.h"
#include "program/log.h"
#include "sim/content/pack.h"

namespace phalanx {

void LogHostLine(bool warning, const std::string& line) {
  LogLine(warning ? LogLevel::kWarning : LogLevel::kInfo, line);
}

void ServedMatch::Prepare(const Context& context) {
  const ServerOptions& server = context.options;
  metrics_ = &context.metrics;
  network_ = &context.network;
  prints_json_ = server.json;
  options_ = {.token_key = context.keys.token,
              .public_addresses = context.public_addresses,
              .tokens_since = context.idle_since,
              .timeout_seconds = server.client_timeout,
              .updates_per_second = server.update_hz,
              .stream_bytes_per_second = size_t{server.stream_kbit_s} * 1000 / 8,
              .observer = metrics_,
              .log = LogHostLine,
              .max_clients = server.max_clients,
              .send_burst = std::bind_front(&NetworkThread::SendBurst, network_),
              .streams = context.streams.Lend(&metrics_->stream_observer())};
  link_.emplace([network = network_] { network->Wake(); });
}

void ServedMatch::OpenGateway() {
  gateway_.emplace(world(), options_, *link_, std::bind_front(&NetworkThread::Send, network_),
                   SteadyUnixTime());
  network_->SetGateway(&*gateway_);
  metrics_->OnMatchStarted(world().pack().rate().per_second);
}

void ServedMatch::Close() {
  if (!gateway_) return;
  network_->Call([this] { gateway_->DisconnectAll(SteadyUnixTime()); });
  network_->SetGateway(nullptr);
  gateway_.reset();
}

void ServedMatch::Advance() {
  const NetTime start = SteadyUnixTime();
  const bool ticked = MakeTick(start);
  const NetTime took = SteadyUnixTime() - start;
  const NetTime streaming = metrics_->TakeCaptureTime();
  AnswerSnapshotRequest();
  if (!ticked) return;
  metrics_->OnTick(took);
  using Milliseconds = std::chrono::duration<double, std::milli>;
  tick_milliseconds_.push_back(Milliseconds(took).count());
  stream_milliseconds_.push_back(Milliseconds(streaming).count());
}

int ServedMatch::Kick(const std::string& name, std::optional<uint16_t> slot,
                      const std::string& reason) {
  int kicked = 0;
  network_->Call([&] { kicked = gateway_->Kick(name, slot, reason, SteadyUnixTime()); });
  return kicked;
}

void ServedMatch::PrintSummary(const Json& more, const std::string& ending) const {
  if (prints_json_) {
    const HostCounts totals = counts();
    Json json = SummaryJson(world());
    json["tick_ms"] = TickTimesJson(tick_milliseconds_);
    json["stream_ms"] = TickTimesJson(stream_milliseconds_);
    json["late_ticks"] = totals.late_ticks;
    json["slipped_ticks"] = totals.slipped_ticks;
    json["commands"] = totals.commands;
    json["refused"] = totals.refused;
    json["desyncs"] = totals.desyncs;
    json["skipped_updates"] = totals.streams.skipped;
    json["match"] = id();
    json.update(more);
    PrintResult(DumpJson(json));
  } else {
    PrintResult(SummaryText(world()) + ending);
  }
}

}  // namespace phalanx
