#include "tools/options.h"

#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "launch/scenario_options.h"
#include "program/log.h"

namespace phalanx {

void AddScenarioOptions(Subcommand& command, ScenarioChoice& choice, bool required) {
  command.Text({.names = "SCENARIO", .required = required}, choice.name,
               "A .toml file, a built pack or a standard scenario");
  command.Number({"--agents", "N"}, choice.agents, 1, kMaxAgents,
                 "Scale the armies and the ground to N agents");
  AddModOption(command, choice.mods);
  AddSetOption(command, choice.overrides);
  AddRulesOption(command, choice.rules);
}

void AddSeedOption(Subcommand& command, std::optional<uint64_t>& seed) {
  command.Number({"--seed", "N"}, seed, 0, UINT64_MAX, "The match seed (the scenario's, or 1)");
}

void AddJsonFlag(Subcommand& command, bool& json) {
  command.Flag("--json", json, "Print one JSON object");
}

void AddForceFlag(Subcommand& command, bool& force) {
  command.Flag("--force", force, "Replace output files that exist");
}

void MachineOptions::AddTo(Subcommand& command, int default_threads) {
  count_ = default_threads;
  command.Number({"--threads", "N"}, count_, 1, kMaxThreads,
                 fmt::format("Threads to use ({})", count_));
  command.Choice("--simd", simd_, {"auto", "portable"}, "The kernels to use (auto)");
}

Machine MachineOptions::Start() {
  threads_ = std::make_unique<Threads>(count_);
  return {count_ > 1 ? threads_.get() : nullptr,
          simd_ == "portable" ? Simd::kPortable : Simd::kAuto};
}

absl::Status CheckOutput(const std::string& output, bool force,
                         const std::vector<std::string>& inputs) {
  if (output.empty()) return absl::OkStatus();
  std::error_code error;
  for (const std::string& input : inputs) {
    if (input == output || std::filesystem::equivalent(input, output, error)) {
      return BadInput(output + ": is named twice; give the output a name of its own");
    }
  }
  return CheckWritable(output, ReplaceIf(force));
}

void PrintJson(const Json& json) { fmt::print("{}\n", DumpJson(json)); }

void LogScript(bool warning, const std::string& line) {
  LogLine(warning ? LogLevel::kWarning : LogLevel::kInfo, line);
}

}  // namespace phalanx
