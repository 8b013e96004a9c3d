// Gives libFuzzer the target that `--target=NAME` names, and writes its seeds to `--seeds=FOLDER`.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "io/file.h"
#include "tests/fuzz/targets/targets.h"

namespace {

const phalanx::fuzz::Target* chosen = nullptr;

std::string Option(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return std::string(argument.substr(prefix.size()));
  }
  return "";
}

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature.
extern "C" int LLVMFuzzerInitialize(int* count, char*** values) {
  using phalanx::fuzz::kTargets;
  const std::span arguments(*values, *count);
  chosen =
      std::ranges::find(kTargets, Option(arguments, "--target="), &phalanx::fuzz::Target::name);
  if (chosen == kTargets.end()) {
    for (const auto& target : kTargets) std::puts(std::string(target.name).c_str());
    std::exit(arguments.size() == 1 ? 0 : 2);
  }
  const std::string folder = Option(arguments, "--seeds=");
  if (folder.empty()) return 0;
  int number = 0;
  for (const auto& inputs : {chosen->seeds(), chosen->extremes()}) {
    for (const phalanx::fuzz::Bytes& input : inputs) {
      const std::string path = folder + "/seed-" + std::to_string(++number);
      if (!WriteFile(path, input, phalanx::IfExists::kReplace).ok()) std::exit(3);
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  chosen->run({bytes, size});
  return 0;
}
