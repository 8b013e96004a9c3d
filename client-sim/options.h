#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace phalanx {

// The command line of phalanx-client-sim. program.cc says what each is for.
struct BotOptions {
  std::vector<std::string> urls;
  std::string key_file;
  std::string name;
  std::optional<uint32_t> lockstep;
  std::optional<uint32_t> streamed;
  uint32_t light = 0;
  std::optional<double> seconds;
  std::optional<int> view_radius;
  std::string cameras = "together";
  bool spectate = false;
  bool audit = false;
  double rtt_ms = 0;
  double jitter_ms = 0;
  double loss_percent = 0;
  double faulty_percent = 100;
  uint64_t seed = 1;
  bool json = false;
};

}  // namespace phalanx
