#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace phalanx {

// These values are sent and recorded, so new ones go at the end.
enum class PackKind : uint8_t {
  kScenario,    // The seed, armies and scripts. A streamed client gets a version without them.
  kSimulation,  // Tables, animation data or a map.
  kFigure,      // This kind and those after it are art, which the simulation never reads.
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
  uint64_t size = 0;  // In bytes, compressed.
  std::string name;   // The name of the pack's first asset.
  // Only a build's manifest fills these two lists. A match's manifest already lists every pack that
  // the match needs.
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
