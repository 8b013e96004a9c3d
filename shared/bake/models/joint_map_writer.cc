#include "bake/models/joint_map_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bake/models/retarget.h"

namespace phalanx {

GuessedJointMap::GuessedJointMap(std::string name, std::shared_ptr<const Rig> character,
                                 const GuessedSettings& actor, const std::string& file)
    : name_(std::move(name)),
      character_(std::move(character)),
      actor_(actor.model),
      from_(GuessHumanoid(*actor_)),
      to_(GuessHumanoid(*character_->model)),
      z_up_(actor.z_up),
      file_(file),
      standing_{.fault = INFINITY} {
  Consider(actor, file);
}

bool GuessedJointMap::Fits(const Model& model) const {
  return std::ranges::equal(model.nodes, actor_->nodes, {}, &ModelNode::name, &ModelNode::name);
}

void GuessedJointMap::Consider(const GuessedSettings& actor, const std::string& file) {
  if (!actor.model->is_capture || !FaultOfHumanoid(*actor_, from_).empty()) return;
  const StandingMoment moment = FindStandingMoment(*actor.model, from_);
  if (moment.fault >= standing_.fault) return;
  standing_ = moment;
  file_ = file;
}

std::string GuessedJointMap::Fault() const {
  if (const std::string fault = FaultOfHumanoid(*actor_, from_); !fault.empty())
    return "the actor " + fault;
  const std::string fault = FaultOfHumanoid(*character_->model, to_);
  return fault.empty() ? "" : "the model " + fault;
}

double GuessedJointMap::StrideRatio(const GuessedSettings& actor) const {
  if (!Fault().empty()) return 1;
  return LegLength(character_->rest, to_) /
         std::max(LegLength(Rig(actor.model, actor.rig).rest, from_), 1e-9);
}

std::string GuessedJointMap::ToToml() const {
  std::string text = fmt::format(
      "\n[joint_maps.{}]  # For each part, the actor's joint and then the model's.\nfile = {}\n",
      TomlKey(name_), TomlString(file_));
  if (actor_->is_capture) {
    text += fmt::format(
        "stands_at = {:.1f}  # Seconds into that file, when the actor stands upright.\n"
        "up = \"{}\"\n",
        standing_.seconds, z_up_ ? 'z' : 'y');
  }
  const ArmStyle arms = GuessArmStyle(*character_, to_);
  text += fmt::format(
      "arm_spread = {}  # Degrees by which the arms are held further out.\n"
      "arm_swing = {}  # The share of the actor's arm movement that they make.\n",
      arms.spread, arms.swing);
  const auto joint = [](const Model& model, int node) {
    return TomlString(node >= 0 ? model.nodes[node].name : "");
  };
  for (size_t part = 0; part < body::kParts; ++part) {
    text += fmt::format("{}{} = [{}, {}]\n", from_[part] < 0 || to_[part] < 0 ? "# " : "",
                        body::kNames[part], joint(*actor_, from_[part]),
                        joint(*character_->model, to_[part]));
  }
  return text;
}

}  // namespace phalanx
