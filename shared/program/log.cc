#include "program/log.h"

#include <spdlog/cfg/env.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <array>
#include <atomic>
#include <nlohmann/json.hpp>

#include "program/json.h"

namespace phalanx {
namespace {

std::atomic<bool> logs_json = false;

}  // namespace

void StartLogging(const std::string& program) {
  spdlog::set_default_logger(std::make_shared<spdlog::logger>(
      program, std::make_shared<spdlog::sinks::stderr_color_sink_mt>()));
  spdlog::set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v");
  spdlog::cfg::load_env_levels();
}

void LogAsJson() {
  spdlog::set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})",
                      spdlog::pattern_time_type::utc);
  logs_json = true;
}

bool LogsAsJson() { return logs_json; }

void LogLine(LogLevel level, std::string_view line) {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err};
  const std::string quoted = logs_json ? DumpJson(line) : "";
  if (logs_json) line = quoted;
  spdlog::log(kLevels[static_cast<size_t>(level)], spdlog::string_view_t(line.data(), line.size()));
}

}  // namespace phalanx
