// Files as other tools write them.

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "bake/figures/atlas.h"
#include "bake/models/import.h"
#include "bake/models/unit_clips.h"
#include "tests/bake/mod_fixture.h"

namespace phalanx {
namespace {

class Exporters : public ModFixture {
 protected:
  using Gltf = nlohmann::json;

  // A tetrahedron 1 m tall, of which `faces` triangles are drawn. All its UVs are (1.25, -0.25) in
  // the first set, and (0.5, 0.5) in the second.
  Gltf Tetrahedron(int faces = 4, const std::string& buffer = "shape.bin") const {
    const std::vector<float> numbers = {
        0,     0,    0,     1,    0,     0,   0,   1,   0,   0,   0,   1,   1.25, -0.25, 1.25,
        -0.25, 1.25, -0.25, 1.25, -0.25, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5,  0,     1};
    std::string bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size() * 4);
    bytes += std::string("\0\2\1\0\1\3\0\3\2\1\2\3", 12);
    folder_.Write("mod/models/" + buffer, bytes);
    Gltf gltf =
        Gltf::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"children": [1]}, {"mesh": 0}],
      "meshes": [{"primitives": [{"indices": 4, "material": 0,
        "attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}}]}],
      "materials": [{"name": "skin"}], "buffers": [{"byteLength": 132}],
      "bufferViews": [{"buffer": 0, "byteLength": 132}],
      "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
        {"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 4, "type": "VEC2"},
        {"bufferView": 0, "byteOffset": 112, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 120, "componentType": 5121, "type": "SCALAR"},
        {"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"}],
      "animations": [{"name": "idle", "samplers": [{"input": 3, "output": 5}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})");
    gltf["buffers"][0]["uri"] = buffer;
    gltf["accessors"][4]["count"] = 3 * faces;
    return gltf;
  }

  Gltf Textured(const std::string& image) const {
    Gltf gltf = Tetrahedron();
    gltf["images"][0]["uri"] = image;
    gltf["samplers"][0] = Gltf::object();
    gltf["textures"][0] = {{"source", 0}, {"sampler", 0}};
    gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
    return gltf;
  }

  void AddShape(const Gltf& gltf) const {
    folder_.Write("mod/models/shape.gltf", gltf.dump());
    folder_.Write("mod/models/shape.toml", "file = 'shape.gltf'\nscale = 1\nclips.idle.use = true");
    folder_.Write("mod/units.csv", "id,animations\nshape,shape\n");
  }

  // The nearest level's triangles, and the signed volume that they enclose.
  std::pair<uint32_t, double> Measure(const Gltf& gltf) const {
    AddShape(gltf);
    const Baked baked = BakeTheMod();
    const Figure& figure = *baked.art.FigureOf("shape");
    const auto corner = [&](uint32_t i) {
      const auto [x, y, z] = figure.PositionAt(0, figure.indices[figure.levels[2].first_index + i]);
      return glm::dvec3(x, y, z);
    };
    double volume = 0;
    for (uint32_t i = 0; i < figure.levels[2].indices; i += 3)
      volume += glm::dot(corner(i), glm::cross(corner(i + 1), corner(i + 2))) / 6;
    return {figure.levels[2].indices / 3, volume};
  }

  glm::vec2 UvOf(const Gltf& gltf) const {
    folder_.Write("mod/models/skin.pgm", "P5 1 1 255\n\x80");
    AddShape(gltf);
    Diagnostics diagnostics;
    const Character character = ReadCharacter(folder_.Path("mod/models/shape.toml"),
                                              folder_.Path("mod"), nullptr, diagnostics)
                                    .value();
    return Atlas::Of(character).value().Place(character.rig->model->meshes[0]).uvs[0];
  }
};

TEST_F(Exporters, AMirroredNodeIsNotInsideOut) {
  Gltf gltf = Tetrahedron();
  gltf["nodes"][1]["scale"] = {-1, 1, 1};
  EXPECT_NEAR(Measure(gltf).second, 1.0 / 6, 0.001);
  gltf["nodes"][0]["scale"] = {1, 1, -1};
  EXPECT_NEAR(Measure(gltf).second, 1.0 / 6, 0.001);
}

TEST_F(Exporters, OnlyAnOpenDoubleSidedSurfaceGetsBackFaces) {
  Gltf closed = Tetrahedron(4);
  Gltf open = Tetrahedron(3);
  EXPECT_EQ(Measure(open).first, 3);
  open["materials"][0]["doubleSided"] = closed["materials"][0]["doubleSided"] = true;
  open["nodes"][1]["translation"] = {1, 1, 1};
  EXPECT_THAT(Measure(open), testing::Pair(6, testing::DoubleNear(0, 0.001)));
  EXPECT_EQ(Measure(closed).first, 4);
}

TEST_F(Exporters, ASamplersWrappingAndATransformsUvSetAreKept) {
  Gltf gltf = Textured("skin.pgm");
  EXPECT_EQ(UvOf(gltf), glm::vec2(0.25, 0.75));
  gltf["samplers"][0] = {{"wrapS", 33071}, {"wrapT", 33648}};
  EXPECT_EQ(UvOf(gltf), glm::vec2(1, 0.25));
  gltf["samplers"][0] = {{"wrapS", 33648}, {"wrapT", 33071}};
  EXPECT_EQ(UvOf(gltf), glm::vec2(0.75, 0));
  gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]
      ["KHR_texture_transform"]["texCoord"] = 1;
  EXPECT_EQ(UvOf(gltf), glm::vec2(0.5, 0.5));
}

TEST_F(Exporters, ATextureRepeatsAcrossAnEdgeWhoseVerticesAreShared) {
  // Two squares of half a metre, side by side along the file's X. U runs from 0 to 2 across them.
  const std::vector<float> positions = {0,   0,   0, 0, 0.5, 0, 0.5, 0,   0,
                                        0.5, 0.5, 0, 1, 0,   0, 1,   0.5, 0};
  const std::vector<float> uvs = {0, 0, 0, 1, 1, 0, 1, 1, 2, 0, 2, 1};
  folder_.Write("mod/models/strip.bin",
                std::string(reinterpret_cast<const char*>(positions.data()), 72) +
                    std::string(reinterpret_cast<const char*>(uvs.data()), 48) +
                    std::string{0, 2, 3, 0, 3, 1, 2, 4, 5, 2, 5, 3});
  folder_.Write("mod/models/skin.pgm", "P5 1 1 255\n\x80");
  Gltf gltf = Textured("skin.pgm");
  gltf["buffers"][1] = {{"uri", "strip.bin"}, {"byteLength", 132}};
  gltf["bufferViews"][1] = {{"buffer", 1}, {"byteLength", 132}};
  for (const int accessor : {0, 1, 4}) gltf["accessors"][accessor]["bufferView"] = 1;
  gltf["accessors"][0]["count"] = gltf["accessors"][1]["count"] = 6;
  gltf["accessors"][1]["byteOffset"] = 72;
  gltf["meshes"][0]["primitives"][0]["attributes"].erase("TEXCOORD_1");
  AddShape(gltf);
  const Baked baked = BakeTheMod();
  const Figure& figure = *baked.art.FigureOf("shape");
  EXPECT_EQ(figure.vertices.size(), 8) << "Only the two in the middle are copied.";
  const auto corners = std::span(figure.indices).last(figure.levels[2].indices);
  ASSERT_EQ(corners.size(), 12);
  // At rest and in a clip, each triangle shows the texture's whole width.
  for (const uint32_t frame : {0U, figure.clips[0].first_frame + 1}) {
    const auto across = [&](size_t corner) { return figure.PositionAt(frame, corners[corner])[1]; };
    for (size_t i = 0; i < corners.size(); ++i) {
      const size_t first = i / 3 * 3;
      const float edge = std::min({across(first), across(first + 1), across(first + 2)});
      EXPECT_NEAR(figure.vertices[corners[i]].uv[0] / 65535.0, 2 * (across(i) - edge), 0.001);
    }
  }

  // A mirrored texture meets itself at the edge.
  gltf["samplers"][0]["wrapS"] = 33648;
  AddShape(gltf);
  EXPECT_EQ(BakeTheMod().art.FigureOf("shape")->vertices.size(), 6);
}

TEST_F(Exporters, ASpecularGlossinessMaterialKeepsItsDiffuseTexture) {
  Gltf gltf = Textured("skin.pgm");
  gltf["materials"][0] = Gltf::parse(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness":
    {"diffuseTexture": {"index": 0, "texCoord": 1}}}})");
  gltf["extensionsRequired"] = {"KHR_materials_pbrSpecularGlossiness"};
  EXPECT_EQ(UvOf(gltf), glm::vec2(0.5, 0.5));
}

TEST_F(Exporters, AMasksCutoffReachesTheFigureAndItsExport) {
  folder_.Write("mod/models/skin.pgm", "P5 1 1 255\n\x80");
  Gltf gltf = Textured("skin.pgm");
  const auto cutoff = [&] {
    AddShape(gltf);
    const Baked baked = BakeTheMod();
    return baked.art.FigureOf("shape")->vertices[0].extra[0];
  };
  Gltf& material = gltf["materials"][0];
  material["alphaCutoff"] = 0.25;
  material["doubleSided"] = true;
  EXPECT_EQ(cutoff(), 0) << "An opaque material ignores alpha.";
  material["alphaMode"] = "MASK";
  EXPECT_EQ(cutoff(), 64);
  EXPECT_EQ(Measure(gltf).first, 8) << "Its inside shows through the holes.";
  material["pbrMetallicRoughness"]["baseColorFactor"] = {1, 1, 1, 0.5};
  EXPECT_EQ(cutoff(), 128);

  Do("phalanx content export shape --content mod -o out");
  const Model exported = ImportModel(folder_.Path("out/near.glb")).value().model;
  EXPECT_NEAR(exported.meshes.at(0).vertices[0].alpha_cutoff, 0.5, 0.003);
  EXPECT_FALSE(exported.images.at(0).encoded.empty());

  // No image could bring its alpha up to the cutoff.
  material["alphaCutoff"] = 0.6;
  AddShape(gltf);
  EXPECT_THAT(Shell("phalanx content check mod").err, HasSubstr("no mesh"));
}

TEST_F(Exporters, ABufferMayBeLongerThanStatedAndHaveAPlusInItsName) {
  Gltf gltf = Tetrahedron(4, "a+b c.bin");
  gltf["buffers"][0]["uri"] = "a+b%20c.bin";
  folder_.Write("mod/models/a+b c.bin", folder_.Read("mod/models/a+b c.bin") + "padding");
  EXPECT_NEAR(Measure(gltf).second, 1.0 / 6, 0.001);
}

TEST_F(Exporters, AnImageOutsideTheFolderIsNeverReadAndMattersOnlyIfUsed) {
  folder_.Write("mod/outside.pgm", "P5 1 1 255\n\x80");
  Gltf gltf = Textured("../outside.pgm");
  AddShape(gltf);
  EXPECT_THAT(Shell("phalanx content check mod").err, HasSubstr("is outside the model's folder"));
  gltf["materials"][0].erase("pbrMetallicRoughness");
  EXPECT_EQ(Measure(gltf).first, 4);
}

// In Blender's axes. It is 1.8 m tall, walks 2 m along -Y, and lifts its left leg ahead.
constexpr const char* kBlenderBvh = R"(HIERARCHY
ROOT Hips {
  OFFSET 0 0 0.9
  CHANNELS 3 Xposition Yposition Zposition
  JOINT Head { OFFSET 0 0 0.9 CHANNELS 0 }
  JOINT LeftLeg { OFFSET 0.1 0 0 CHANNELS 1 Xrotation End Site { OFFSET 0 0 -0.9 } }
  JOINT RightLeg { OFFSET -0.1 0 0 CHANNELS 0 End Site { OFFSET 0 0 -0.9 } }
}
MOTION
Frames: 3
Frame Time: 1
0 0 0.9 0
0 -1 0.9 -90
0 -2 0.9 0
)";

TEST_F(Exporters, ABvhWithZUpIsStoodUpAndOneWithYUpIsLeftAlone) {
  folder_.Write("walk.bvh", kBlenderBvh);
  const Gltf report = Gltf::parse(Do("phalanx content import walk.bvh -o mod --name man --json"));
  EXPECT_EQ(report["up"], "z");
  EXPECT_NEAR(report["size"][2].get<double>(), 1.8, 0.01);
  const Baked baked = BakeTheMod();
  const Take& walk = *baked.sources.models.FindTake("man/walk");
  EXPECT_LT(glm::distance(walk.MotionAt(2).position, glm::dvec3(2, 0, 0)), 1e-4);
  const glm::dvec3 toe = walk.JointsAt(1)[walk.model().FindNode("LeftLeg_end")].position;
  EXPECT_LT(glm::distance(toe, glm::dvec3(0.9, 0.1, 0.9)), 1e-4);

  folder_.Write("other.bvh", kWalkBvh);
  EXPECT_THAT(Do("phalanx content import other.bvh -o mod"), HasSubstr("y up"));
}

TEST_F(Exporters, ABvhMayHaveScaleChannelsAndOneRowMoreThanItStates) {
  const std::string text =
      "HIERARCHY ROOT a {\nOFFSET 0 0 0 CHANNELS 9 Xposition Yposition Zposition Xrotation "
      "Yrotation "
      "Zrotation Xscale Yscale Zscale End Site { OFFSET 1 1 1 } }\n"
      "MOTION Frames: 1 Frame Time: 1\n0 0 0 0 0 0 2 3 4\n0 0 0 0 0 0 1 1 1\n";
  const Model model = ImportModel(folder_.Write("a.bvh", text)).value().model;
  EXPECT_EQ(model.clips[0].seconds, 1);
  const auto nodes = model.Compose(model.Sample(model.clips[0], 1).transforms, glm::dmat4(1));
  EXPECT_EQ(nodes[1][3], glm::dvec4(4, 2, 3, 1));
}

TEST_F(Exporters, ClipsThatShareANameTakeTheirFilesNames) {
  for (const char* shared : {"Armature|mixamo.com|Layer0", "idle"}) {
    Gltf gltf = Tetrahedron();
    gltf["animations"][0]["name"] = shared;
    for (const char* file : {"Idle", "Walking", "Dying"})
      folder_.Write(fmt::format("mod/models/{}.gltf", file), gltf.dump());
    EXPECT_THAT(Do("cd mod/models; phalanx content import Idle.gltf Walking.gltf -o .. --name monk "
                   "--force"),
                testing::ContainsRegex("idle, used\nWalking .* move, used\n"));
    EXPECT_THAT(
        Do("phalanx content import mod/models/Dying.gltf -o mod --name monk --append --force"),
        testing::ContainsRegex("^Dying .* death\nAdded 1"));
    const Baked baked = BakeTheMod();
    for (const char* clip : {"monk/idle", "monk/walking", "monk/dying"})
      EXPECT_NE(baked.sources.models.FindTake(clip), nullptr) << clip;
  }
}

TEST_F(Exporters, ImportCallsUsedExactlyTheClipsThatTheUnitThenPlays) {
  Gltf gltf = Tetrahedron();
  const std::vector<std::string> names = {"idle", "idle_b", "walk", "run", "wave", "death"};
  for (size_t i = 0; i < names.size(); ++i) {
    gltf["animations"][i] = Gltf(gltf["animations"][0]);
    gltf["animations"][i]["name"] = names[i];
  }
  folder_.Write("mod/models/source.gltf", gltf.dump());
  const std::string printed =
      "\n" + Do("phalanx content import mod/models/source.gltf -o mod --name monk");
  folder_.Write("mod/units.csv", "id,animations\nmonk,monk\n");
  const Pack pack = BakeTheMod().pack;
  std::set<std::string_view> played;
  for (const UnitClip& clip : ClipsOfUnit(pack, pack.units[pack.Find(pack.units, "monk")]))
    played.insert(pack.Read(pack.clips[clip.clip].name));
  EXPECT_THAT(played.size(), AllOf(testing::Ge(3), testing::Lt(names.size())));
  for (const std::string& name : names) {
    const bool said =
        testing::Value(printed, testing::ContainsRegex(fmt::format("\n{} [^\n]*, used\n", name)));
    EXPECT_EQ(said, played.contains("monk/" + name)) << name << printed;
  }
}

TEST_F(Exporters, ReplacingAStandardModelByAccidentGetsAWarning) {
  folder_.Write("Archer.bvh", kWalkBvh);
  EXPECT_THAT(Shell("phalanx content import Archer.bvh -o a").err, HasSubstr("--name"));
  EXPECT_EQ(Shell("phalanx content import Archer.bvh -o b --name archer").err, "");
}

TEST_F(Exporters, AWideLowModelIsMeasuredAndComparedWithItsRadius) {
  Gltf gltf = Tetrahedron();
  gltf["nodes"][1]["scale"] = {2, 1, 5};
  AddShape(gltf);
  EXPECT_THAT(Do("phalanx content import mod/models/shape.gltf -o other"),
              HasSubstr("5.00 m long, 2.00 m wide and 1.00 m tall"));
  EXPECT_THAT(Shell("phalanx content check mod").err,
              HasSubstr("0.8 m across, and its model 5.0 m"));
  EXPECT_EQ(Shell("phalanx content check mod --set units.shape.radius=1").err, "");
}

TEST_F(Exporters, AModelWithAnotherSkeletonIsOneErrorWithItsCure) {
  folder_.Write("mod/models/walk.bvh", Replaced(kWalkBvh, "Hips", "Tail"));
  folder_.Write("mod/models/man.toml",
                "file = 'walk.bvh'\nclips.walk.use = true\nclips.idle.from = 'walk'");
  folder_.Write("mod/animations.toml", "other = { idle = ['man/idle'], move = ['man/walk'] }");
  folder_.Write("mod/units.csv", "id,animations\nstranger,other\n");
  const Gltf errors = Gltf::parse(Shell("phalanx content check mod --json").out)["errors"];
  ASSERT_EQ(errors.size(), 1);
  EXPECT_THAT(errors[0].get<std::string>(), HasSubstr("give the unit a `model`"));
}

}  // namespace
}  // namespace phalanx
