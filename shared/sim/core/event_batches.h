#pragma once

#include <algorithm>
#include <span>
#include <tuple>
#include <vector>

#include "sim/core/events.h"
#include "state/machine.h"

namespace phalanx {

// Lets a serial system turn events of type `In` into events of the types `Out` in parallel. Each
// batch of events posts to outboxes of its own, which are then joined in order. So the result is
// that of a plain loop, whatever the threads. It is a part that holds only scratch memory.
template <class In, class... Out>
class EventBatches {
 public:
  // Calls `visit(batch, outboxes...)`, which may write nothing but those outboxes.
  void Run(const Machine& machine, const Events<In>& events, const auto& visit,
           Outbox<Out>... posted) {
    size_t total = 0;
    events.ForEachRun([&](std::span<const In> run) { total += run.size(); });
    if (machine.threads == nullptr || total <= kBatchSize) {
      events.ForEachRun([&](std::span<const In> run) {
        if (!run.empty()) visit(run, posted...);
      });
      return;
    }

    uint32_t count = 0;
    events.ForEachRun([&](std::span<const In> run) {
      for (size_t first = 0; first < run.size(); first += kBatchSize) {
        if (count == batches_.size()) batches_.emplace_back();
        batches_[count++].events = run.subspan(first, std::min(kBatchSize, run.size() - first));
      }
    });
    machine.ForEach(count, [&](uint32_t number) {
      Batch& batch = batches_[number];
      (std::get<std::vector<Out>>(batch.results).clear(), ...);
      visit(batch.events, Outbox<Out>(std::get<std::vector<Out>>(batch.results))...);
    });
    for (const Batch& batch : std::span(batches_).first(count))
      (posted.PostAll(std::get<std::vector<Out>>(batch.results)), ...);
  }

 private:
  static constexpr size_t kBatchSize = 64;

  // A cache line apart, as neighbours are written by different threads.
  struct alignas(64) Batch {
    std::span<const In> events;
    std::tuple<std::vector<Out>...> results;
  };

  std::vector<Batch> batches_;
};

}  // namespace phalanx
