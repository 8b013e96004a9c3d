#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bake/models/take.h"
#include "bake/read/source.h"
#include "sim/content/clip.h"

namespace phalanx {

inline constexpr int kModelSettingsFormat = 1;

// One [clips.NAME] of a settings file.
struct CharacterClip {
  std::string name;
  Take take;
  Category category = Category::kOther;
  bool used = false;  // In the character's own animation set.
  SourceNode row;     // For the table `clips`.
};

// A model with its settings applied.
struct Character {
  std::string name;
  Place place;
  std::shared_ptr<const Rig> rig;
  std::vector<int> meshes;  // Those that are kept.
  std::vector<int> team_meshes;
  std::vector<CharacterClip> clips;
  bool z_up = false;  // Of its BVH files.
  uint64_t hash = 0;  // Of the settings and of every file that they led to.
};

// Reads models/NAME.toml of the content folder `folder`. A file that names no model adds clips to
// `earlier`, which is the character of that name so far, or null.
std::optional<Character> ReadCharacter(const std::string& path, const std::string& folder,
                                       const Character* earlier, Diagnostics& diagnostics);

}  // namespace phalanx
