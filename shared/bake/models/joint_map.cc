#include "bake/models/joint_map.h"

#include <fmt/core.h>

#include <algorithm>

#include "bake/bind/binder.h"
#include "bake/bind/field_value.h"
#include "bake/models/guess.h"
#include "bake/read/as_double.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

struct JointMapKeys {
  Fixed stands_at;
  Fixed arm_spread;
  Fixed arm_swing = 1_fx;
  UpAxis up = UpAxis::kY;

  void Describe(auto& f) const {
    f("stands_at", stands_at).Range(0_fx, 3600_fx);
    f("arm_spread", arm_spread).Range(-90_fx, 90_fx);
    f("arm_swing", arm_swing).Range(0_fx, 1_fx);
    f("up", up);
  }
};

int FindMappedJoint(const Model& model, const std::string& name, std::string_view owner,
                    const Place& place, Diagnostics& diagnostics) {
  const int node = model.FindNode(name);
  if (node >= 0) return node;
  diagnostics.Error(place, fmt::format("the {} has no joint {}{}", owner, Quote(name),
                                       Suggest(name, model.JointNames())));
  return -1;
}

std::shared_ptr<const Model> Upright(const std::shared_ptr<const Model>& model, bool z_up) {
  return z_up && model->is_capture ? std::make_shared<const Model>(FromZUp(*model)) : model;
}

// The actor's body and the character's.
std::array<Humanoid, 2> ReadBodies(const SourceNode& entry, const Model& actor,
                                   const Model& character, Diagnostics& diagnostics) {
  const std::array models = {&actor, &character};
  constexpr std::array<std::string_view, 2> kOwners = {"actor", "model"};
  const size_t errors = diagnostics.count();
  std::array<Humanoid, 2> bodies;
  for (Humanoid& one : bodies) one.fill(-1);
  for (size_t part = 0; part < body::kParts; ++part) {
    const SourceNode* pair = entry.Find(body::kNames[part]);
    if (pair == nullptr) continue;
    if (pair->kind != SourceNode::Kind::kList || pair->items.size() != 2) {
      diagnostics.Error(pair->place, fmt::format("{} takes two joints: the actor's, and then the "
                                                 "model's",
                                                 body::kNames[part]));
      continue;
    }
    for (size_t i = 0; i < bodies.size(); ++i) {
      bodies[i][part] =
          FindMappedJoint(*models[i], pair->items[i].text, kOwners[i], pair->place, diagnostics);
    }
  }
  for (size_t i = 0; i < bodies.size() && diagnostics.count() == errors; ++i) {
    if (const std::string fault = FaultOfHumanoid(*models[i], bodies[i]); !fault.empty())
      diagnostics.Error(entry.place, fmt::format("in the joint map, the {} {}", kOwners[i], fault));
  }
  return bodies;
}

}  // namespace

std::optional<JointMap> JointMap::Read(const SourceNode& entry,
                                       const std::shared_ptr<const Rig>& character,
                                       const Loader& load, Diagnostics& diagnostics) {
  const size_t errors = diagnostics.count();
  const auto fail = [&](const std::string& cause) {
    diagnostics.Error(entry.place, cause);
    return std::nullopt;
  };
  std::vector<std::string> others(body::kNames.begin(), body::kNames.end());
  others.emplace_back("file");
  ColumnList no_tables;
  const auto keys = Binder(no_tables, diagnostics).Bind<JointMapKeys>(entry, others);
  if (character->model->is_capture) return fail("clips can be retargeted only onto a glTF model");
  const SourceNode* file = entry.Find("file");
  if (file == nullptr) return fail("'file' is missing: a file in which the actor stands");
  std::shared_ptr<const Model> actor = load(*file);
  if (!actor) return std::nullopt;

  JointMap map;
  map.z_up_ = keys.up == UpAxis::kZ;
  actor = Upright(actor, map.z_up_);
  map.scale_ = GuessScale(*actor);
  const auto [from, to] = ReadBodies(entry, *actor, *character->model, diagnostics);
  if (diagnostics.count() != errors) return std::nullopt;
  if (character->root != to[body::kHips] &&
      !IsDescendant(*character->model, to[body::kHips], character->root))
    return fail("the model's `root` must be its hips, or a joint that they hang from");
  for (size_t part = 0; part < body::kParts; ++part) {
    if (from[part] >= 0) map.actor_joints_[part] = actor->nodes[from[part]].name;
  }

  const double stands_at = AsDouble(keys.stands_at);
  if (actor->is_capture && stands_at > actor->clips[0].seconds)
    return fail(fmt::format("stands_at is after the file's {:.3f} s", actor->clips[0].seconds));
  const LocalPose pose =
      actor->is_capture ? actor->Sample(actor->clips[0], stands_at) : actor->RestPose();
  const std::vector<glm::dmat4> standing =
      actor->Compose(pose.transforms, Transform{.scale = glm::dvec3(map.scale_)}.ToMatrix());
  // A capture is turned to face ahead in each frame, while a model is taken to do so at rest.
  if (!actor->is_capture) map.turn_ = -HeadingOfBody(standing, from);
  if (std::min(LegLength(standing, from), LegLength(character->rest, to)) < 1e-4)
    return fail("in the joint map, the legs have no length");
  map.retargeter_ = std::make_shared<const Retargeter>(
      from, standing, character, to, ArmStyle{AsDouble(keys.arm_spread), AsDouble(keys.arm_swing)});
  return map;
}

std::optional<ModelClip> JointMap::Convert(std::shared_ptr<const Model> model, size_t clip,
                                           const Place& place, Diagnostics& diagnostics) const {
  model = Upright(model, z_up_);
  Humanoid actor;
  actor.fill(-1);
  for (size_t part = 0; part < body::kParts; ++part) {
    if (actor_joints_[part].empty()) continue;
    actor[part] = FindMappedJoint(*model, actor_joints_[part], "clip's file", place, diagnostics);
    if (actor[part] < 0) return std::nullopt;
  }
  const auto rig = std::make_shared<const Rig>(
      model, RigSettings{.scale = scale_, .turn = turn_, .root = GuessRoot(*model)});
  const Take take(rig, {model, &model->clips[clip]}, {.end = model->clips[clip].seconds});
  return retargeter_->Convert(take, actor);
}

}  // namespace phalanx
