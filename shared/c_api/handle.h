#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "c_api/engine.h"
#include "c_api/match_feed.h"
#include "client/presenter.h"

namespace phalanx::c_api {

// The object behind a phalanx_client: its feed, its picture, and the memory that pointers returned
// to the caller refer to.
class Handle {
 public:
  Handle(const phalanx_options& given,
         const std::function<std::unique_ptr<Feed>(const FeedContext&)>& make_feed);

  void Poll();
  // Copies a string for the caller. The copy lasts until the next poll.
  const char* KeepString(std::string_view text) { return events.KeepString(text); }

  // These throw UsageError if the client has not loaded, or drawn, yet.
  const Pack& pack() const;
  const Scene& scene() const;
  // From the client's tick; 0 for a tick that has passed.
  float SecondsUntil(Tick tick) const;
  // These throw UsageError for a replay.
  MatchFeed& match() const;
  Client& client() const { return match().client(); }
  // Throws UsageError unless the client has a player slot in a match that is still going.
  uint16_t slot() const;
  // Null for a replay.
  Client* client_if_any() const { return match_ != nullptr ? &match_->client() : nullptr; }

  // Data derived from the pack, computed once for each pack.
  struct PackData {
    const Pack* pack = nullptr;
    uint32_t version = 0;
    std::vector<float> heights;
    std::unique_ptr<State> columns;  // A one-agent state, for its column descriptions and terrain.
    std::vector<uint32_t> shown;     // Indices of a game's own columns that have an audience.
    std::optional<ColumnList> tables;
  };
  const PackData& pack_data();

  // Its strings are the caller's, and are invalid after the constructor.
  const phalanx_options options;
  const std::string language;
  const Registry registry;
  const EngineThreads workers{options.parallel_for, options.user};
  EventList events;
  const std::unique_ptr<Feed> feed;
  SceneBuilder builder{registry};
  SceneCamera lens;  // Of the last draw.
  Presenter presenter;
  std::set<std::pair<TimelineAsset::Kind, std::string>> loaded_assets;
  const Presentation* presentation = nullptr;  // Null until it is drawn after a poll.
  CallGate gate;

 private:
  bool HasAsset(const TimelineAsset& asset) const;

  MatchFeed* const match_ = dynamic_cast<MatchFeed*>(feed.get());
  PackData pack_data_;
};

// The options for a client that may be made without any.
inline phalanx_options OptionsOrNone(const phalanx_options* options) {
  return options != nullptr ? CopyIn(options, "the options") : phalanx_options{};
}

}  // namespace phalanx::c_api

struct phalanx_client final : phalanx::c_api::Handle {  // NOLINT(readability-identifier-naming)
  using Handle::Handle;
};

namespace phalanx::c_api {

// Does the work of one call on a client, unless another is under way.
phalanx_status WithClient(Handle* handle, const auto& work) noexcept {
  if (handle == nullptr) return Fail(PHALANX_ERROR_NULL, "the client is null");
  return handle->gate.Run([&] { work(*handle); });
}

}  // namespace phalanx::c_api
