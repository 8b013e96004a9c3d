#include <cstring>
#include <nlohmann/json.hpp>

#include "bake/models/import.h"
#include "bake/models/standard/characters.h"
#include "bake/models/take.h"
#include "bake/models/unit_clips.h"
#include "bake/read/text.h"
#include "tests/bake/figures/plain_skinning.h"
#include "tests/bake/mod_fixture.h"

namespace phalanx {
namespace {

class Figures : public ModFixture {
 protected:
  // Bakes the clips of a model, scaled to be about 2 m tall. Gives the farthest that a vertex of
  // any frame is from where plain skinning puts it, once the travel of the node `root` is taken
  // out.
  double WorstError(const std::string& path, double scale, const std::string& root,
                    const std::vector<std::string>& clips) const {
    Do("phalanx content import -o mod --name man " + path);
    std::string settings = "file = 'man/" + std::filesystem::path(path).filename().string() +
                           "'\nscale = " + std::to_string(scale) + "\n[clips]\n";
    for (const std::string& clip : clips) {
      settings.append("'").append(clip).append(
          "' = { category = 'other', use = true, root_motion = '");
      settings.append(root.empty() ? "none" : "travel").append("' }\n");
    }
    folder_.Write("mod/models/man.toml", settings);
    folder_.Write("mod/units.csv", "id,animations\nman,man\n");
    const auto [pack, sources, art] = BakeTheMod();
    const Figure& figure = *art.FigureOf("man");
    EXPECT_EQ(figure.clips.size(), clips.size());
    const PlainSkinning plain(path);
    double worst = 0;
    for (const std::string& clip : clips) {
      const FigureClip range = figure.ClipsFor(pack)[pack.Find(pack.clips, "man/" + clip).index];
      EXPECT_GT(range.frames, 10);
      for (uint32_t frame = 0; frame < range.frames; ++frame) {
        const auto expected = plain.VerticesAt(clip, frame / 30.0);
        const auto travel =
            root.empty() ? PlainSkinning::Point{} : plain.NodeAt(clip, frame / 30.0, root);
        if (expected.size() != figure.vertices.size()) return INFINITY;
        for (uint32_t v = 0; v < expected.size(); ++v) {
          const auto [ahead, left, up] = figure.PositionAt(range.first_frame + frame, v);
          const auto along = [&](int axis) { return (expected[v][axis] - travel[axis]) * scale; };
          worst = std::max(worst, std::hypot(left - along(0), up - along(1), ahead - along(2)));
        }
      }
    }
    RecordProperty("worst_mm", std::to_string(worst * 1000));
    return worst;
  }

  Baked Standard() const {
    folder_.Write("mod/units.csv", "id,health\narcher,70\n");
    return BakeTheMod();
  }
};

struct RealModel {
  const char* name;
  const char* path;
  double scale;
  const char* root;
  std::vector<std::string> clips;
};

class RealFigures : public Figures, public testing::WithParamInterface<RealModel> {};

TEST_P(RealFigures, AreWithinTwoMillimetresOfPlainSkinning) {
  const auto& [name, file, scale, root, clips] = GetParam();
  const std::string path = TestData(std::string("gltf/") + file);
  if (path.empty()) GTEST_SKIP() << file << " is not in PHALANX_TEST_DATA";
  EXPECT_LT(WorstError(path, scale, root, clips), 0.002);
}

INSTANTIATE_TEST_SUITE_P(
    Models, RealFigures,
    testing::Values(RealModel{"Props",
                              "kaykit/Knight.glb",
                              0.82,
                              "root",
                              {"2H_Melee_Attack_Spin", "Dodge_Left", "Death_A"}},
                    RealModel{"RootMotion",
                              "quaternius-ual/AnimationLibrary_Godot_Standard.gltf",
                              1.1,
                              "root",
                              {"Roll_RM", "Sword_Attack_RM"}},
                    RealModel{"MorphsAndTwoSkins",
                              "robot-expressive/RobotExpressive.glb",
                              0.42,
                              "",
                              {"Dance", "Death", "ThumbsUp"}},
                    RealModel{"Centimetres", "khronos/Fox/Fox.gltf", 0.025, "", {"Run"}},
                    RealModel{"Matrices", "khronos/CesiumMan.glb", 1.33, "", {"clip_0"}}),
    [](const auto& model) { return model.param.name; });

TEST_F(Figures, AStandardCharacterIsWithinTwoMillimetresOfPlainSkinning) {
  const std::vector<uint8_t> glb = MakeStandardGlb("hero").value();
  const std::string path = folder_.Write("hero.glb", std::string(glb.begin(), glb.end()));
  EXPECT_LT(WorstError(path, 0.9, "root", {"hero_cleave", "sprint"}), 0.002);
}

TEST_F(Figures, EachStandardUnitHasItsOwnWithAllItsClipsThreeLevelsAndTeamColour) {
  const auto [pack, sources, art] = Standard();
  std::set<const Figure*> figures;
  for (const char* name :
       {"swordsman", "spearman", "archer", "cavalry", "mage", "familiar", "hero"}) {
    SCOPED_TRACE(name);
    const Figure& figure = **figures.insert(art.FigureOf(name)).first;
    const Model model = ImportStandardModel(name).value()->model;
    std::set<uint16_t> used;
    for (const UnitClip& wanted : ClipsOfUnit(pack, pack.units[pack.Find(pack.units, name)])) {
      used.insert(wanted.clip.index);
      const Clip& clip = pack.clips[wanted.clip];
      EXPECT_NEAR(figure.ClipsFor(pack)[wanted.clip.index].frames,
                  clip.seconds.raw * 30.0 / Fixed::kOne + 1, 1);
      if (sources.models.FindTake(pack.Read(clip.name)) != nullptr) continue;
      const ModelClip* own = model.FindClip(pack.Read(clip.name));
      ASSERT_NE(own, nullptr) << pack.Read(clip.name);
      EXPECT_NEAR(own->seconds * Fixed::kOne, clip.seconds.raw, 1) << own->name;
    }
    EXPECT_EQ(figure.clips.size(), used.size());
    EXPECT_LT(figure.levels[0].indices, figure.levels[1].indices);
    EXPECT_LT(figure.levels[1].indices, figure.levels[2].indices);
    EXPECT_GT(std::ranges::count(figure.vertices, 255, &FigureVertex::team), 30);
  }
  EXPECT_EQ(figures.size(), 7);
}

TEST_F(Figures, TheHerosFeetStayWhereTheyArePut) {
  const Baked baked = Standard();
  for (const char* name :
       {"walk", "walk_back", "jog", "run", "start", "stop", "turn_left", "run_right", "cut_left"}) {
    const Take& take = *baked.sources.models.FindTake(std::string("hero/") + name);
    const auto foot_at = [&](int frame) {
      const RootMotion root = take.MotionAt(frame * kOneFrame);
      const glm::dvec3 foot =
          take.JointsAt(frame * kOneFrame)[take.model().FindNode("foot_l")].position;
      return root.position + glm::dquat(glm::dvec3(0, 0, root.yaw)) * foot;
    };
    int planted = 0;
    for (int frame = 1; frame * kOneFrame <= take.seconds(); ++frame) {
      if (std::max(foot_at(frame).z, foot_at(frame - 1).z) > 0.08 * 1.2 + 1e-4) continue;
      ++planted;
      EXPECT_LT(glm::distance(foot_at(frame), foot_at(frame - 1)), 0.005) << name << " " << frame;
    }
    EXPECT_GE(planted, 3) << name;
  }
}

TEST_F(Figures, NormalsSurvivePackingAndPointOutOfTheTriangles) {
  const Baked baked = Standard();
  const Figure& figure = *baked.art.FigureOf("cavalry");
  const auto vector = [](std::array<float, 3> v) { return glm::vec3(v[0], v[1], v[2]); };
  const auto triangles = std::span(figure.indices).last(figure.levels[2].indices);
  size_t outwards = 0;
  float volume = 0;
  for (size_t i = 0; i < triangles.size(); i += 3) {
    const auto at = [&](size_t k) { return vector(figure.PositionAt(9, triangles[i + k])); };
    const glm::vec3 area = glm::cross(at(1) - at(0), at(2) - at(0));
    volume += glm::dot(at(0), area) / 6;
    glm::vec3 normal(0);
    for (size_t k = 0; k < 3; ++k) normal += vector(figure.NormalAt(9, triangles[i + k]));
    outwards += glm::dot(area, normal) > 0 ? 3 : 0;
  }
  EXPECT_GT(outwards, triangles.size() * 98 / 100);
  EXPECT_GT(volume, 0.3);
}

TEST_F(Figures, OneThatPointsPastItsOwnDataIsRefused) {
  const Figure sound = *Standard().art.FigureOf("mage");
  const auto error = [&](auto spoil) {
    Figure figure = sound;
    spoil(figure);
    return LoadFigure(SaveFigure(figure), figure).value_or("");
  };
  EXPECT_EQ(error([](Figure&) {}), "");
  EXPECT_THAT(error([](Figure& f) { f.indices[5] = f.vertices.rows(); }), HasSubstr("last vertex"));
  EXPECT_THAT(error([](Figure& f) { f.levels[2].indices += 3; }), HasSubstr("last triangle"));
  EXPECT_THAT(error([](Figure& f) { f.clips.back().frames += 1; }), HasSubstr("last frame"));
  EXPECT_THAT(error([](Figure& f) { f.texels.pop_back(); }), HasSubstr("do not match"));
  EXPECT_THAT(error([](Figure& f) { f.head[0].texture.count = 1 << 20; }),
              HasSubstr("past the end"));
}

TEST_F(Figures, AnExportDecodedAsTheManualSaysIsTheMeshAtRest) {
  Do("phalanx content export archer -o out");
  const auto layout = nlohmann::json::parse(folder_.Read("out/figure.json"));
  const std::string texels = folder_.Read("out/positions.dds").substr(148);
  ASSERT_EQ(texels.size(), layout["width"].get<size_t>() * layout["height"].get<size_t>() * 8);
  tinygltf::Model far;
  std::string error;
  ASSERT_TRUE(
      tinygltf::TinyGLTF().LoadBinaryFromFile(&far, &error, &error, folder_.Path("out/far.glb")));
  const auto floats = [&](const char* name) {
    const auto& view =
        far.bufferViews[far.accessors[far.meshes[0].primitives[0].attributes[name]].bufferView];
    std::vector<float> values(view.byteLength / 4);
    std::memcpy(values.data(), &far.buffers[0].data[view.byteOffset], view.byteLength);
    return values;
  };
  const std::vector<float> positions = floats("POSITION");
  const std::vector<float> lookups = floats("TEXCOORD_1");
  ASSERT_GT(positions.size(), 100);
  for (size_t i = 0; i < positions.size(); ++i) {
    uint16_t share = 0;
    std::memcpy(&share, &texels[static_cast<size_t>(lookups[i / 3 * 2]) * 8 + i % 3 * 2], 2);
    EXPECT_NEAR(
        layout["low"][i % 3].get<double>() + layout["size"][i % 3].get<double>() * share / 65535,
        positions[i], 1e-5);
  }
}

TEST_F(Figures, FollowingTheManualMakesAKnightThatFightsWithItsOwnSkillAndTree) {
  const std::string knight = TestData("gltf/kaykit/Knight.glb");
  if (knight.empty()) GTEST_SKIP() << "the knight is not in PHALANX_TEST_DATA";
  std::filesystem::copy_file(knight, folder_.Path("Knight.glb"));
  FollowManual("new-unit.md");
  const auto result_with = [&](const std::string& settings) {
    return nlohmann::json::parse(
        Do("phalanx run my-mod/scenarios/knights.toml --json " + settings));
  };
  EXPECT_EQ(result_with("")["winner"], "red");
  EXPECT_EQ(result_with("--set effects.chop.damage=0 --set effects.whirl.damage=0")["winner"],
            "blue");
  EXPECT_NE(result_with("--set effects.whirl.damage=0")["ticks"], result_with("")["ticks"]);
  EXPECT_THAT(folder_.Read("knight/colour.png"), testing::StartsWith("\x89PNG"));
}

}  // namespace
}  // namespace phalanx
