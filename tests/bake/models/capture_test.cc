// Loops and retargeting.

#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <numbers>

#include "bake/models/glb_writer.h"
#include "bake/models/humanoid.h"
#include "bake/models/import.h"
#include "bake/models/loops.h"
#include "bake/models/model_settings.h"
#include "bake/models/retarget.h"
#include "bake/models/standard/characters.h"
#include "tests/bake/mod_fixture.h"

namespace phalanx {
namespace {

// Stands for a second, and then walks at 1 m/s, swinging a leg every 0.8 s, a little wider each
// time.
std::string SwingingLeg() {
  std::string text =
      "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n"
      "JOINT leg\n{\nOFFSET 0 0 0\nCHANNELS 1 Xrotation\nJOINT foot\n{\nOFFSET 0 -1 0\n"
      "CHANNELS 1 Xrotation\nEnd Site\n{\nOFFSET 0 0 0.1\n}\n}\n}\n}\n"
      "MOTION\nFrames: 110\nFrame Time: 0.0333333\n";
  for (int frame = 0; frame < 110; ++frame) {
    const double time = std::max(0.0, frame / 30.0 - 1);
    text += fmt::format("0 1 {:.5f} {:.4f} 0\n", time,
                        (30 + 2 * time) * std::sin(2 * std::numbers::pi * time / 0.8));
  }
  return text;
}

class Captures : public ModFixture {
 protected:
  Character Read(const std::string& mod, const std::string& name) const {
    Diagnostics diagnostics;
    return ReadCharacter(folder_.Path(fmt::format("{}/models/{}.toml", mod, name)),
                         folder_.Path(mod), nullptr, diagnostics)
        .value();
  }

  void WriteModel(const std::string& name, const Model& model) const {
    const std::vector<uint8_t> bytes = WriteGlb(model);
    folder_.Write(name, std::string(bytes.begin(), bytes.end()));
  }

  bool CopyKnightAndActor() const {
    const std::string knight = TestData("gltf/kaykit/Knight.glb");
    const std::string walk = TestData("bvh/accad-male1/Male1_B3_Walk.bvh");
    if (knight.empty() || walk.empty()) return false;
    std::filesystem::copy(knight, folder_.Path(""));
    std::filesystem::copy(std::filesystem::path(walk).parent_path(), folder_.Path(""));
    return true;
  }
};

const Take& TakeNamed(const Character& character, std::string_view name) {
  return std::ranges::find(character.clips, name, &CharacterClip::name)->take;
}

glm::dvec3 OnStage(const Take& take, int node, double time) {
  const RootMotion root = take.MotionAt(time);
  return root.position +
         glm::angleAxis(root.yaw, glm::dvec3(0, 0, 1)) * take.JointsAt(time)[node].position;
}

TEST_F(Captures, ImportCutsAGaitToOneStrideAndClosesItsSeam) {
  folder_.Write("walk.bvh", SwingingLeg());
  const auto clip = nlohmann::json::parse(
      Do("phalanx content import walk.bvh -o mod --scale 1 --json"))["clips"][0];
  EXPECT_GE(clip["cycle"][0], 0.9);
  const Take take = Read("mod", "walk").clips[0].take;
  EXPECT_NEAR(take.seconds(), 0.8, 0.001);
  EXPECT_NEAR(take.MotionAt(take.seconds()).position.x, 0.8, 0.04);
  EXPECT_LT(SeamOf(take), 0.001);
  EXPECT_THAT(Shell("phalanx content check mod").err, testing::Not(HasSubstr("seam")));
}

TEST_F(Captures, ALoopThatJumpsGetsAWarningWithItsBestCycle) {
  folder_.Write("mod/models/walk.bvh", SwingingLeg());
  folder_.Write("mod/models/a.toml", "file = 'walk.bvh'\nscale = 1\n[clips.walk]\nloop = true");
  folder_.Write("mod/schemas.toml", "path.channels = [{ measure = 'velocity' }]");
  folder_.Write("mod/databases.toml", "a = { schema = 'path', clips = [{ clip = 'a/walk' }] }");
  EXPECT_THAT(Shell("phalanx content check mod").err,
              AllOf(HasSubstr("databases.toml:1: the clip 'a/walk' loops, and a joint jumps"),
                    HasSubstr("its best cycle, from ")));
  folder_.Write("mod/databases.toml",
                "a = { schema = 'path', clips = [{ clip = 'a/walk', loop = false }] }");
  EXPECT_THAT(Shell("phalanx content check mod").err, testing::Not(HasSubstr("seam")));
}

TEST(Humanoid, TheUsualNamesOfALegAreKnown) {
  using Names = std::array<const char*, 4>;
  for (const Names& names :
       {Names{"mixamorig:Hips", "mixamorig:LeftUpLeg", "mixamorig:LeftLeg", "mixamorig:LeftFoot"},
        Names{"pelvis", "thigh_l", "calf_l", "foot_l"}, Names{"root", "lfemur", "ltibia", "lfoot"},
        Names{"DEF-hips", "DEF-thigh.L", "DEF-shin.L", "DEF-foot.L"},
        Names{"Bip01 Pelvis", "Bip01 L Thigh", "Bip01 L Calf", "Bip01 L Foot"},
        Names{"J_Bip_C_Hips", "J_Bip_L_UpperLeg", "J_Bip_L_LowerLeg", "J_Bip_L_Foot"}}) {
    Model model;
    for (int i = 0; i < 4; ++i) model.nodes.push_back({names[i], i - 1, true});
    const Humanoid parts = GuessHumanoid(model);
    EXPECT_EQ(parts[body::kHips], 0) << names[0];
    EXPECT_THAT(std::span(parts).subspan(body::Part(body::kLeft, body::kThigh), 3),
                ElementsAre(1, 2, 3))
        << names[0];
    EXPECT_EQ(FaultOfHumanoid(model, parts), "has no right_thigh");
  }
}

TEST_F(Captures, FollowingTheManualPutsTheActorsStepsOnTheKnight) {
  if (!CopyKnightAndActor()) GTEST_SKIP() << "the knight or the capture is absent";
  FollowManual("retargeting.md");
  Do("phalanx content import Male1_B9_WalkToTurnLeft90.bvh -o actor --name actor");
  const Take actor = Read("actor", "actor").clips[0].take;
  const Character knight = Read("my-mod", "knight");
  const Take& take = TakeNamed(knight, "Male1_B9_WalkToTurnLeft90");

  const double ratio = LegLength(take.rig().rest, GuessHumanoid(take.model())) /
                       LegLength(actor.rig().rest, GuessHumanoid(actor.model()));
  const RootMotion end = take.MotionAt(take.seconds());
  EXPECT_LT(glm::distance(end.position, actor.MotionAt(actor.seconds()).position * ratio), 0.01);
  EXPECT_NEAR(end.yaw, actor.MotionAt(actor.seconds()).yaw, 0.01);

  // Wherever the actor's toe is planted, the knight's is on the ground and nearly still.
  const int own = take.model().FindNode("toes.l");
  const int actors = actor.model().FindNode("LeftToeBase");
  double slide = 0;
  double seconds = 0;
  for (int frame = 0; (frame + 2) * kOneFrame < take.seconds(); ++frame) {
    const double time = frame * kOneFrame;
    const auto step = [&](const Take& of, int node) {
      return glm::distance(OnStage(of, node, time), OnStage(of, node, time + kOneFrame));
    };
    if (step(actor, actors) > 0.1 * kOneFrame) continue;
    EXPECT_NEAR(OnStage(take, own, time).z, take.rig().rest[own][3].z, 0.04) << time;
    slide += step(take, own);
    seconds += kOneFrame;
  }
  EXPECT_GT(seconds, 1);
  EXPECT_LT(slide / seconds, 0.1);

  for (const CharacterClip& clip : knight.clips) {
    if (!clip.name.starts_with("Male1") || !clip.take.settings().loop) continue;
    EXPECT_LT(SeamOf(clip.take), 0.05) << clip.name;
  }
}

Model StandardHero() { return ImportStandardModel("hero").value()->model; }

TEST_F(Captures, AGltfActorThatFacesAsideWalksAheadOnTheCharacter) {
  Model actor = StandardHero();
  WriteModel("own.glb", actor);
  actor.nodes[actor.FindNode("armature")].rest.rotation = glm::angleAxis(2.0, glm::dvec3(0, 0, 1));
  actor.nodes[actor.FindNode("hips")].name = "pelvis";
  WriteModel("actor.glb", actor);
  Do("phalanx content import own.glb actor.glb -o mod --scale 1");
  const Character character = Read("mod", "own");
  const Take& own = TakeNamed(character, "walk");
  const Take& take = TakeNamed(character, "actor_walk");
  EXPECT_LT(glm::distance(take.MotionAt(1).position, glm::dvec3(1.5, 0, 0)), 0.02);
  const int foot = own.model().FindNode("foot_l");
  EXPECT_LT(glm::distance(take.JointsAt(0.3)[foot].position, own.JointsAt(0.3)[foot].position),
            0.02);
  EXPECT_THAT(Shell("phalanx content import actor.glb -o mod --name own --append").err,
              HasSubstr("the character has a clip"));
}

TEST_F(Captures, ABvhWithTheModelsJointNamesIsRetargetedAllTheSame) {
  WriteModel("own.glb", StandardHero());
  std::string bvh =
      "HIERARCHY\nROOT hips\n{\nOFFSET 0 95 0\nCHANNELS 3 Xposition Yposition Zposition\n";
  for (const auto& [side, x] : {std::pair('l', 11), std::pair('r', -11)}) {
    bvh += fmt::format(
        "JOINT thigh_{0} {{ OFFSET {1} 0 0\nJOINT shin_{0} {{ OFFSET 0 -43 0\n"
        "JOINT foot_{0} {{ OFFSET 0 -43 0 }} }} }}\n",
        side, x);
  }
  folder_.Write("wait.bvh", bvh + "}\nMOTION\nFrames: 2\nFrame Time: 0.5\n0 95 0\n0 95 0\n");
  Do("phalanx content import own.glb wait.bvh -o mod --scale 1");
  const Take take = TakeNamed(Read("mod", "own"), "wait");
  const int hips = take.model().FindNode("hips");
  // By name alone, the file's 95 cm would be 95 of the model's metres.
  EXPECT_NEAR(take.JointsAt(0)[hips].position.z, take.rig().rest[hips][3].z, 0.02);
}

TEST_F(Captures, TheCachedFigureFollowsAClipToAnotherBase) {
  folder_.Write(
      "mod/models/own.toml",
      "file = 'standard:hero'\nclips.a.from = 'walk'\nclips.b = { from = 'walk', mirror = true }");
  folder_.Write("mod/animations.toml", "own = { idle = ['own/a'], move = ['shown'] }");
  folder_.Write("mod/units.csv", "id,animations\nown,own\n");
  for (const char* base : {"a", "b"}) {
    folder_.Write("mod/clips.csv", fmt::format("id,base\nshown,own/{}\n", base));
    Do(fmt::format("PHALANX_CACHE=cache phalanx content export own --content mod -o {}", base));
  }
  EXPECT_TRUE(folder_.Read("a/positions.dds") != folder_.Read("b/positions.dds"));
}

TEST_F(Captures, AWrongJointMapIsNamed) {
  if (!CopyKnightAndActor()) GTEST_SKIP() << "the knight or the capture is absent";
  Do("phalanx content import Knight.glb -o mod");
  Do("phalanx content import Male1_A1_Stand.bvh -o mod --name knight --append");
  const std::string sound = folder_.Read("mod/models/knight.toml");
  const auto errors_with = [&](const std::string& from, const std::string& to) {
    folder_.Write("mod/models/knight.toml", Replaced(sound, from, to));
    return Shell("phalanx content check mod").err;
  };
  EXPECT_THAT(errors_with("\"LeftFoot\"", "\"LeftFot\""),
              HasSubstr("the actor has no joint 'LeftFot'; did you mean 'LeftFoot'?"));
  EXPECT_THAT(errors_with("left_shin =", "# left_shin ="), HasSubstr("has no left_shin"));
  EXPECT_THAT(errors_with("\"foot.l\"", "\"foot.r\""),
              HasSubstr("does not hang from its left_shin"));
  EXPECT_THAT(errors_with(", \"foot.l\"", ""), HasSubstr("left_foot takes two joints"));
  EXPECT_THAT(errors_with("joint_map = \"actor\"", "joint_map = \"other\""),
              HasSubstr("has no [joint_maps.other]"));
}

}  // namespace
}  // namespace phalanx
