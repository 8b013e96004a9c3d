#pragma once

#include <string_view>
#include <vector>

#include "bake/models/take.h"
#include "sim/content/clip.h"

// What a model's file does not say. Each guess is written to the settings file, to be corrected.

namespace phalanx {

// Metres in one of the file's units: that of a usual unit, or what makes the model 1.8 m tall.
double GuessScale(const Model& model);

// The topmost joint that travels.
int GuessRoot(const Model& model);

struct ClipGuess {
  Category category = Category::kOther;
  bool loop = false;
  int merit = 0;  // How well it would serve as its category's one clip.
};
ClipGuess GuessFromName(std::string_view name);

RootMode GuessRootMode(const std::shared_ptr<const Rig>& rig,
                       const std::shared_ptr<const ModelClip>& clip);

struct NotifyGuess {
  NotifyKind kind;
  double at;
};
// A blow lands when a hand is fastest, and a step when a foot comes down.
std::vector<NotifyGuess> GuessNotifies(const Take& take, Category category);

}  // namespace phalanx
