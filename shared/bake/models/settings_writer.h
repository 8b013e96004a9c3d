#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bake/models/guess.h"
#include "bake/models/loops.h"

namespace phalanx {

struct GuessedClip {
  std::string name;
  double seconds = 0;
  double travel = 0;  // Metres from the root's start to its end.
  ClipGuess guess;
  RootMode root_mode = RootMode::kNone;
  bool use = false;
  std::vector<NotifyGuess> notifies;
  std::string from;            // Its name in the file.
  std::optional<Cycle> cycle;  // The part that is kept, of a capture that does not loop as it is.
  std::string joint_map;       // If it is retargeted.
};

// Quotes text for TOML: as a value, and as a key.
std::string TomlString(const std::string& text);
std::string TomlKey(const std::string& text);

// All that `content import` guesses about a model.
struct GuessedSettings {
  // `only_clip` renames the clip of a file that has just one, unless it is empty.
  GuessedSettings(const std::shared_ptr<const Model>& source, double scale_or_zero,
                  const std::string& only_clip = "");

  // A settings file, for a model at `file` from that file's folder. `meshes` are those to keep, or
  // empty for all.
  std::string ToToml(const std::string& file, const std::vector<std::string>& meshes) const;
  // Only the clips, to add to the settings of a model with the same skeleton.
  std::string ClipsToToml(const std::string& file) const;

  bool z_up;
  std::shared_ptr<const Model> model;  // Upright.
  RigSettings rig;
  std::vector<std::string> mesh_names;
  std::vector<GuessedClip> clips;
};

}  // namespace phalanx
