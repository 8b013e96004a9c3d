#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/core/prefetch.h"
#include "sim/core/setup.h"

namespace phalanx {

/// Where one range of agents posts events of one type.
template <class Event>
class Outbox {
 public:
  explicit Outbox(std::vector<Event>& lane) : lane_(&lane) {}
  void Post(const Event& event) const { lane_->push_back(event); }  /// For later systems.

  void PostAll(const std::vector<Event>& events) const {
    lane_->insert(lane_->end(), events.begin(), events.end());
  }

 private:
  std::vector<Event>* lane_;
};

/// One tick's events of one type; they are gone when the next tick starts. Each range of agents has
/// its own lane, with a last one for serial systems, and lanes are read in order. So posting needs
/// no lock and the order does not depend on the threads.
template <class Event>
class Events {
 public:
  explicit Events(const Setup& setup) : setup_(setup), lanes_(setup.ranges() + 1) {
    lanes_.back().events.reserve(kUsualLane);
  }

  /// Where a range posts, and then where a serial system does. A lane gets its room on first use.
  Outbox<Event> outbox(uint32_t lane) {
    lanes_[lane].events.reserve(kUsualLane);
    return Outbox<Event>(lanes_[lane].events);
  }
  void Post(const Event& event) { lanes_.back().events.push_back(event); }

  /// What the same range posted in an earlier phase.
  const std::vector<Event>& From(AgentRange agents) const {
    return lanes_[agents.first / AgentRange::kSize].events;
  }

  /// Visits each event, in order.
  void ForEach(const auto& visit) const {
    ForEachLane(*this, [&](const Lane& lane) {
      for (const Event& event : lane.events) visit(event);
    });
  }

  // Visits each lane's events as a whole.
  void ForEachRun(const auto& visit) const {
    ForEachLane(*this, [&](const Lane& lane) { visit(std::span(lane.events)); });
  }

  /// Visits and removes each event, those that `visit` itself posts included.
  void Drain(const auto& visit) {
    ForEachLane(*this, [&](Lane& lane) {
      for (size_t next = 0; next < lane.events.size(); ++next) visit(Event(lane.events[next]));
      lane.events.clear();
    });
  }

  /// `gone` may change the events that it keeps.
  void RemoveIf(const auto& gone) {
    ForEachLane(*this, [&](Lane& lane) {
      size_t kept = 0;
      for (Event& event : lane.events) {
        if (!gone(event)) lane.events[kept++] = event;
      }
      lane.events.resize(kept);
    });
  }

  void Clear() {
    ForEachLane(*this, [](Lane& lane) { lane.events.clear(); });
  }
  void BeginTick() { Clear(); }  /// Drops them all.
 private:
  static constexpr size_t kUsualLane = AgentRange::kSize / 16;

  // A cache line each, as neighbouring lanes are written by different threads.
  struct alignas(64) Lane {
    std::vector<Event> events;
  };

  // The lanes of spare rows are always empty.
  static void ForEachLane(auto& self, const auto& visit) {
    for (uint32_t lane = 0; lane < self.setup_.ranges_in_use(); ++lane) visit(self.lanes_[lane]);
    visit(self.lanes_.back());
  }

  Setup setup_;
  std::vector<Lane> lanes_;
};

}  // namespace phalanx
