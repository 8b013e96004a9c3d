#pragma once

#include <memory>
#include <string>

#include "bake/models/humanoid.h"
#include "bake/models/settings_writer.h"

namespace phalanx {

// The joint map that `content import` guesses for the files of one actor.
class GuessedJointMap {
 public:
  // `file` is the path of the actor's file from the settings file's folder.
  GuessedJointMap(std::string name, std::shared_ptr<const Rig> character,
                  const GuessedSettings& actor, const std::string& file);

  const std::string& name() const { return name_; }

  // Whether a file has the actor's skeleton.
  bool Fits(const Model& model) const;

  // Takes another of the actor's files, in which the actor may stand better.
  void Consider(const GuessedSettings& actor, const std::string& file);

  // What the user must mend before the map can be used. Empty if nothing.
  std::string Fault() const;

  // The metres that the character travels for each of the actor's.
  double StrideRatio(const GuessedSettings& actor) const;

  std::string ToToml() const;

 private:
  std::string name_;
  std::shared_ptr<const Rig> character_;
  std::shared_ptr<const Model> actor_;
  Humanoid from_;
  Humanoid to_;
  bool z_up_;
  std::string file_;
  StandingMoment standing_;
};

}  // namespace phalanx
