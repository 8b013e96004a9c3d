#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace phalanx {

enum class LogLevel { kDebug, kInfo, kWarning, kError };

// Sends spdlog's default logger to stderr, in colour on a terminal. SPDLOG_LEVEL sets the level.
void StartLogging(const std::string& program);

// From now on each line is a JSON object of `time`, `level` and `message`.
void LogAsJson();
bool LogsAsJson();

// Logs through spdlog, for files that would rather not compile its headers.
void LogLine(LogLevel level, std::string_view line);

template <typename... Args>
void Log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  LogLine(level, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace phalanx
