#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "c_api/boundary.h"
#include "client/presenter.h"
#include "net/udp.h"
#include "scene/scene_builder.h"
#include "sim/core/registry.h"

namespace phalanx::c_api {

// Runs the core's parallel loops on the engine's worker threads.
class EngineThreads final : public ParallelFor {
 public:
  explicit EngineThreads(const phalanx_options& options) : options_(options) {}
  void Run(uint32_t pieces, Job job) const override;

 private:
  const phalanx_options& options_;
};

// The object behind a phalanx_client: a Client, its socket and clock, and the memory that pointers
// returned to the caller refer to.
class Handle {
 public:
  explicit Handle(const phalanx_options& given);

  void Poll();
  // Copies a string for the caller. The copy lasts until the next poll.
  const char* KeepString(std::string_view text) { return texts_.emplace_back(text).c_str(); }

  // These throw UsageError if the client has not loaded, or drawn, yet.
  const Pack& pack() const;
  const Scene& scene() const;
  // Throws UsageError unless the client has a player slot in a match that is still going.
  uint16_t slot() const;

  const std::string& error() const { return own_error_.empty() ? client.error() : own_error_; }
  const std::vector<phalanx_event>& events() const { return events_; }

  // Data derived from the pack, computed once for each pack.
  struct PackData {
    const Pack* pack = nullptr;
    uint32_t version = 0;
    std::vector<float> heights;
    std::unique_ptr<State> columns;  // A one-agent state, used only for its column descriptions.
    std::vector<uint32_t> shown;     // Indices of a game's own columns that have an audience.
    std::optional<ColumnList> tables;
  };
  const PackData& pack_data();

  // Its strings are the caller's, and are invalid after the constructor.
  const phalanx_options options;
  const std::string language;
  const Registry registry;
  const EngineThreads workers{options};
  Client client;
  SceneBuilder builder{registry};
  Presenter presenter;
  std::set<std::pair<TimelineAsset::Kind, std::string>> loaded_assets;
  const Presentation* presentation = nullptr;  // Null until it is drawn after a poll.

  std::atomic<bool> busy = false;
  bool broken = false;

 private:
  ClientOptions MakeClientOptions();
  bool HasAsset(const TimelineAsset& asset) const;
  std::optional<std::vector<uint8_t>> NextToken();
  phalanx_event& Note(uint32_t kind, std::string_view name, std::string_view text);
  void AddEvent(const ReceivedEvent& event);

  UdpLoop loop_;
  std::unique_ptr<UdpSocket> socket_;
  std::string own_error_;
  bool has_played_ = false;
  PackData pack_data_;
  std::vector<phalanx_event> events_;
  std::deque<std::string> texts_;
  std::deque<std::vector<double>> values_;
};

// Appends the values of some fields of a record, in metres, seconds and degrees.
void AppendValues(std::span<const Field> fields, const uint8_t* record,
                  std::vector<double>& values);

inline uint32_t IndexOrNone(std::optional<uint16_t> index) { return index ? *index : PHALANX_NONE; }

}  // namespace phalanx::c_api

struct phalanx_client final : phalanx::c_api::Handle {  // NOLINT(readability-identifier-naming)
  using Handle::Handle;
};

namespace phalanx::c_api {

// Does the work of one call on a client, unless another is under way.
phalanx_status WithClient(Handle* handle, const auto& work) noexcept {
  if (handle == nullptr) return Fail(PHALANX_ERROR_NULL, "the client is null");
  if (handle->busy.exchange(true)) {
    return Fail(PHALANX_ERROR_WRONG_ORDER,
                "the client is in another call: this one is from a callback or a second thread");
  }
  const phalanx_status status =
      handle->broken ? Fail(PHALANX_ERROR_INTERNAL, "the client is broken by an earlier error")
                     : Guard([&] { work(*handle); });
  handle->broken = status == PHALANX_ERROR_INTERNAL;
  handle->busy = false;
  return status;
}

}  // namespace phalanx::c_api
