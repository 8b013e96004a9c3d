#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "program/json.h"
#include "sim/world.h"

namespace phalanx {

// Formats a hash as sixteen hex digits.
std::string FormatHash(uint64_t hash);

// Formats a duration as minutes and seconds, such as "2:05".
std::string FormatClock(double seconds);

std::optional<std::string> WinnerOf(const World& world);

// A summary of the battle so far: `ticks`, `hash`, `winner`, `agents`, `alive`, `agent_ticks` and
// more.
Json SummaryJson(const World& world);

// The same summary as a few lines of text.
std::string SummaryText(const World& world);

// `p50`, `p99` and `max` of tick times.
Json TickTimesJson(const std::vector<double>& milliseconds);

}  // namespace phalanx
