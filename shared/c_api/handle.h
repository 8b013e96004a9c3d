#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "c_api/boundary.h"
#include "client/presenter.h"
#include "net/udp.h"
#include "scene/scene_builder.h"
#include "sim/core/registry.h"

namespace phalanx::c_api {

// An engine's workers, as the core's threads.
class BorrowedWorkers final : public ParallelFor {
 public:
  explicit BorrowedWorkers(const phalanx_options& options) : options_(options) {}
  void Run(uint32_t pieces, Job job) const override;

 private:
  const phalanx_options& options_;
};

// A client with its socket and its clock, and all that has been lent to the caller.
class Handle {
 public:
  explicit Handle(const phalanx_options& given);

  void Poll();
  // A copy that lasts until the next poll.
  const char* Lend(std::string_view text) { return texts_.emplace_back(text).c_str(); }

  // These refuse a call that comes too early.
  const Pack& pack() const;
  const Scene& scene() const;
  // The same, for one that needs a slot in a match that is still going.
  uint8_t slot() const;

  const std::string& error() const { return own_error_.empty() ? client.error() : own_error_; }
  const std::vector<phalanx_event>& events() const { return events_; }

  // What is worked out once for each pack.
  struct Ground {
    const Pack* pack = nullptr;
    uint32_t version = 0;
    std::vector<float> heights;
    std::unique_ptr<State> columns;  // Of one agent: it only describes them.
    std::vector<uint32_t> shown;     // The places of a game's own that have an audience.
    std::optional<ColumnList> tables;
  };
  const Ground& ground();

  const phalanx_options options;  // Its texts are the caller's, and are gone after the constructor.
  const std::string language;
  const Registry registry;
  const BorrowedWorkers workers{options};
  Client client;
  SceneBuilder builder{registry};
  Presenter presenter;
  const Presentation* presentation = nullptr;  // Null until it is drawn after a poll.

  std::atomic<bool> busy = false;
  bool broken = false;

 private:
  ClientOptions Wiring();
  std::optional<std::vector<uint8_t>> NextToken();
  phalanx_event& Note(uint32_t kind, std::string_view name, std::string_view text);
  void Hear(const HeardEvent& event);

  UdpLoop loop_;
  std::unique_ptr<UdpSocket> socket_;
  std::string own_error_;
  bool has_played_ = false;
  Ground ground_;
  std::vector<phalanx_event> events_;
  std::deque<std::string> texts_;
  std::deque<std::vector<double>> values_;
};

// Appends the values of some fields of a record, in metres, seconds and degrees.
void AppendValues(std::span<const Field> fields, const uint8_t* record,
                  std::vector<double>& values);

inline uint32_t IndexOrNone(std::optional<uint8_t> index) { return index ? *index : PHALANX_NONE; }

}  // namespace phalanx::c_api

struct phalanx_client final : phalanx::c_api::Handle {  // NOLINT(readability-identifier-naming)
  using Handle::Handle;
};

namespace phalanx::c_api {

// Does the work of one call on a client, unless another is under way.
phalanx_status Enter(Handle* handle, const auto& work) noexcept {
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
