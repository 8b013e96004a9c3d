#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "bake/models/retarget.h"
#include "bake/read/source.h"

namespace phalanx {

// One [joint_maps.NAME] of a settings file: which joints of an actor's skeleton drive which of the
// character's.
class JointMap {
 public:
  // Reads the model that a `file` key names. Null after an error, which it reports.
  using Loader = std::function<std::shared_ptr<const Model>(const SourceNode& file)>;

  static std::optional<JointMap> Read(const SourceNode& entry,
                                      const std::shared_ptr<const Rig>& character,
                                      const Loader& load, Diagnostics& diagnostics);

  // A clip of a file with the actor's skeleton, on the character's. Errors are reported at `place`.
  std::optional<ModelClip> Convert(std::shared_ptr<const Model> model, size_t clip,
                                   const Place& place, Diagnostics& diagnostics) const;

 private:
  JointMap() = default;

  std::array<std::string, body::kParts> actor_joints_;  // Empty for a part that is left out.
  bool z_up_ = false;
  double scale_ = 1;  // Metres in one of the actor's units.
  double turn_ = 0;   // Radians that bring the actor to face ahead.
  std::shared_ptr<const Retargeter> retargeter_;
};

}  // namespace phalanx
