#include "program/installation.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

namespace phalanx {

namespace fs = std::filesystem;

namespace {

std::string spare_content;

}  // namespace

void SetSpareContent(std::string folder) { spare_content = std::move(folder); }

std::string ReleaseVersion() { return PHALANX_VERSION; }

std::string FindCache() {
  if (const char* chosen = std::getenv("PHALANX_CACHE")) return chosen;
  for (const auto& [variable, within] :
       {std::pair("XDG_CACHE_HOME", "/phalanx"), std::pair("HOME", "/.cache/phalanx")}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != 0) return std::string(folder) + within;
  }
  return "";
}

absl::StatusOr<std::string> FindStandardContent() {
  std::error_code error;
  if (const char* chosen = std::getenv("PHALANX_CONTENT"); chosen != nullptr && *chosen != 0) {
    if (fs::is_directory(chosen, error)) return chosen;
    return BadInput(fmt::format("PHALANX_CONTENT is {}, which is not a folder", chosen));
  }
  const fs::path programs = fs::read_symlink("/proc/self/exe", error).parent_path();
  // Only Phalanx's own build has it in ../content. A game's may keep its mod there.
  const char* built = spare_content.empty() ? "../content" : spare_content.c_str();
  for (const char* place : {PHALANX_INSTALLED_CONTENT, built}) {
    const fs::path folder = fs::canonical(programs / place, error);
    if (!error) return folder.string();
  }
  return IoFailure(
      fmt::format("the standard content is not in {}; set PHALANX_CONTENT to its folder",
                  (programs / PHALANX_INSTALLED_CONTENT).lexically_normal().string()));
}

}  // namespace phalanx
