#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace phalanx {

// The command line of phalanx-client-sim. program.cc says what each is for.
struct BotOptions {
  std::string url = "http://127.0.0.1:7780";
  std::string key_file;
  std::string name;
  std::optional<uint32_t> lockstep;
  std::optional<uint32_t> streamed;
  std::optional<double> seconds;
  std::optional<int> view_radius;
  bool spectate = false;
  bool audit = false;
  double rtt_ms = 0;
  double jitter_ms = 0;
  double loss_percent = 0;
  uint64_t seed = 1;
  bool json = false;
};

}  // namespace phalanx
