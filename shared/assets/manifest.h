#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace phalanx {

// These numbers are sent and recorded: add to the end.
enum class PackKind : uint8_t {
  kScenario,    // The seed, armies and scripts. A streamed client gets a version without them.
  kSimulation,  // Tables, animation data or a map.
  kFigure,      // From here on it is art, which the simulation never reads.
  kTexture,
  kLanguage,
  kFile,
};
constexpr std::string_view NamesOf(PackKind /*unused*/) {
  return "scenario simulation figure texture language file";
}

constexpr bool IsArt(PackKind kind) { return kind >= PackKind::kFigure; }

struct PackEntry {
  uint64_t hash = 0;
  PackKind kind = PackKind::kSimulation;
  uint64_t size = 0;  // Compressed.
  std::string name;   // That of its first asset.
  // Only a build's own manifest has these two. A match's is already all that the match needs.
  std::vector<std::string> assets;
  std::vector<uint64_t> dependencies;
};

using Manifest = std::vector<PackEntry>;

struct SealedPack {
  PackEntry entry;
  std::vector<uint8_t> bytes;
};

// "0123456789abcdef.pack".
std::string PackFileName(uint64_t hash);

}  // namespace phalanx
