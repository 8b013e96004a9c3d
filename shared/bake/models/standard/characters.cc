#include "bake/models/standard/characters.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "bake/models/glb_writer.h"
#include "bake/models/standard/actions.h"
#include "bake/models/standard/bodies.h"
#include "bake/models/standard/gaits.h"
#include "io/spelling.h"
#include "state/field.h"

namespace phalanx {
namespace standard {
namespace {

// A hand's position and rotation in the guard stance.
struct HandPose {
  glm::dvec3 hand;
  glm::dvec3 aim;
};

struct Recipe {
  std::string_view name;
  void (*make_body)(MeshLofter&);
  Build build;
  double size;
  HandPose left;
  HandPose right;
  std::string_view actions;  // Besides those that all have.
};

const std::array<Recipe, 9>& Recipes() {
  constexpr HandPose kShield{{0.3, 0.24, 1.16}, {0, 18, 22}};
  constexpr HandPose kLoose{{0.1, 0.33, 0.98}, {}};
  constexpr HandPose kBlade{{0.24, -0.33, 1.05}, {0, 42, -6}};
  constexpr HandPose kStaff{{0.26, -0.35, 1.1}, {0, 82, 0}};
  using enum Build;
  static const std::array<Recipe, 9> kRecipes = {{
      {"swordsman", MakeSwordsman, kWalker, 1, kShield, kBlade, "slash_high slash_low cheer"},
      {"spearman", MakeSpearman, kWalker, 1, kShield, {kStaff.hand, {0, 58, 0}}, "thrust"},
      {"archer",
       MakeArcher,
       kWalker,
       0.97,
       {{0.3, 0.3, 1.05}, {35, -15, 0}},
       {{0.1, -0.32, 0.98}, {0, -20, 10}},
       "shoot thrust"},
      {"cavalry",
       MakeCavalry,
       kRider,
       1,
       {{0.26, 0.34, 1.15}, {0, 72, 0}},
       kBlade,
       "slash_high slash_low lance"},
      {"mage", MakeMage, kWalker, 1, kLoose, kStaff, "cast"},
      {"familiar", MakeFamiliar, kFlier, 0.5, kLoose, kBlade, "hover glide thrust cast"},
      {"hero",
       MakeHero,
       kWalker,
       1.2,
       kLoose,
       {kBlade.hand, {0, 35, -18}},
       "hero_cleave hero_dash hero_leap hero_vault hero_stomp cast"},
      {"ram", MakeRam, kWalker, 1.15, kLoose, kBlade, "batter roll"},
      {"catapult", MakeCatapult, kWalker, 1.25, kLoose, kBlade, "hurl roll"},
  }};
  return kRecipes;
}

Model Make(const Recipe& recipe) {
  Stance guard;
  guard.fill(glm::dvec3(0));
  guard[kShift].z = -0.03;
  guard[kHorseShift].z = -0.01;
  guard[kLeftFoot] = {0.12, 0.14, 0.08};
  guard[kRightFoot] = {-0.12, -0.16, 0.08};
  guard[kRightFootTurn].z = -25;
  guard[kLeftHand] = recipe.left.hand;
  guard[kLeftAim] = recipe.left.aim;
  guard[kRightHand] = recipe.right.hand;
  guard[kRightAim] = recipe.right.aim;

  std::vector<Motion> motions;
  constexpr std::string_view kCommon =
      "idle idle_restless fall appear hit_front hit_side death_back death_forward";
  for (const std::string_view list : {kCommon, recipe.actions}) {
    for (const std::string_view name : SplitNames(list))
      motions.push_back(Action(name, recipe.build, guard));
  }
  // The run is made at its animation set's move_speed, so that the feet do not slide.
  const bool is_hero = recipe.name == "hero";
  if (recipe.build == Build::kWalker)
    motions.push_back(Run(guard, (is_hero ? 4.5 : 3) / recipe.size));
  if (recipe.build == Build::kRider) motions.push_back(Gallop(guard));
  if (is_hero) std::ranges::move(Locomotion(guard, recipe.size), std::back_inserter(motions));

  MeshLofter lofter;
  recipe.make_body(lofter);
  return MakePuppet(recipe.build, recipe.size, lofter.Finish(), motions);
}

}  // namespace
}  // namespace standard

absl::StatusOr<std::vector<uint8_t>> MakeStandardGlb(const std::string& name) {
  std::vector<std::string> known;
  for (const standard::Recipe& recipe : standard::Recipes()) {
    if (recipe.name == name) return WriteGlb(standard::Make(recipe));
    known.emplace_back(recipe.name);
  }
  return BadInput("there is no standard character " + Quote(name) + Suggest(name, known));
}

absl::StatusOr<std::shared_ptr<const ImportedModel>> ImportStandardModel(const std::string& name) {
  // Standard models are cached: they never change, and a batch bakes once for each value of a
  // sweep.
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const ImportedModel>> made;
  const std::scoped_lock lock(mutex);
  if (made.contains(name)) return made[name];
  PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes, MakeStandardGlb(name));
  PHALANX_ASSIGN_OR_RETURN(ImportedModel imported, ParseGltf(bytes, name + ".glb"));
  return made[name] = std::make_shared<const ImportedModel>(std::move(imported));
}

}  // namespace phalanx
