#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "program/json.h"
#include "sim/world.h"

namespace phalanx {

// Sixteen hex digits.
std::string FormatHash(uint64_t hash);

// "2:05".
std::string FormatClock(double seconds);

std::optional<std::string> WinnerOf(const World& world);

// How a battle stands: `ticks`, `hash`, `winner`, `agents`, `alive`, `agent_ticks` and more.
Json SummaryJson(const World& world);

// The same in a few lines for a person.
std::string SummaryText(const World& world);

// `p50`, `p99` and `max` of tick times.
Json TickTimesJson(const std::vector<double>& milliseconds);

}  // namespace phalanx
