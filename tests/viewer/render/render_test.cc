#include <gtest/gtest.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "launch/scenario.h"
#include "scene/scene_builder.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "sim/vision/vision.h"
#include "tests/io/scratch_folder.h"
#include "viewer/render/headless_context.h"
#include "viewer/render/portraits.h"
#include "viewer/render/renderer.h"

namespace phalanx::viewer {
namespace {

constexpr Extent kPicture{96, 96};

class Rendering : public testing::Test {
 protected:
  void SetUp() override {
    auto opened = HeadlessContext::Open();
    if (!opened.ok()) GTEST_SKIP() << Message(opened.status());
    context_ = *std::move(opened);
    ArtPacks packs;
    // With no commanders, the armies march at once.
    const ScenarioChoice skirmish{"skirmish",
                                  {},
                                  {"slot.1.commander=none", "slot.2.commander=none",
                                   "slot.3.commander=none", "slot.4.commander=none"}};
    world_ =
        std::make_unique<World>(LoadScenario(skirmish, registry_, &packs).value(), registry_, 1);
    art_ = packs.Open().value();
  }

  // Everyone, at one level.
  const Scene& BuildAt(DrawLevel level, Fixed fraction, std::optional<uint8_t> team = {}) {
    SceneCamera lens;
    for (size_t i = 0; i < 3; ++i)
      lens.least_pixels[i] = i < static_cast<size_t>(level) ? 1e-3F : 1e9F;
    return builder_.Build(*world_, art_, fraction, team, lens);
  }

  // What the vertex shader makes of every vertex, by transform feedback.
  static std::vector<glm::vec3> ReadBack(const GlProgram& program, const GpuFigure& gpu,
                                         const AgentInstance& instance, uint32_t vertices) {
    std::vector<glm::vec3> positions(vertices);
    const GlBuffer input;
    const GlBuffer output;
    Fill(GL_ARRAY_BUFFER, input, std::vector{instance});
    Fill(GL_TRANSFORM_FEEDBACK_BUFFER, output, positions, GL_STREAM_READ);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, *output);
    gpu.Bind(program, input, 0);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArraysInstanced(GL_POINTS, 0, static_cast<GLsizei>(vertices), 1);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    const auto* mapped = static_cast<const glm::vec3*>(
        glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                         static_cast<GLsizeiptr>(vertices * sizeof(glm::vec3)), GL_MAP_READ_BIT));
    positions.assign(mapped, mapped + vertices);
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    return positions;
  }

  // The same from the baked data and the simulation's pose, as docs/figures.md states it.
  static glm::vec3 Baked(const Figure& figure, const std::vector<FigureClip>& clips,
                         const Pose& pose, const AgentInstance& instance, uint32_t vertex) {
    const auto play = [&](const PoseSlot& slot) {
      const FigureClip clip = slot.clip ? clips[slot.clip.index] : FigureClip{};
      const auto key = [&](uint32_t frame) {
        return ToGlm(
            figure.PositionAt(clip.first_frame + std::min(frame, clip.frames - 1), vertex));
      };
      return glm::mix(key(slot.frame.Whole()), key(slot.frame.Whole() + 1),
                      glm::fract(ToFloat(slot.frame)));
    };
    const glm::vec3 local =
        glm::mix(glm::mix(play(pose.slots[0]), play(pose.slots[1]), pose.weights[0] / 255.0),
                 play(pose.slots[2]), pose.weights[1] / 255.0);
    const double yaw = instance.yaw * std::numbers::pi / 32768;
    return ToGlm(instance.position) + glm::vec3(local.x * std::cos(yaw) - local.y * std::sin(yaw),
                                                local.x * std::sin(yaw) + local.y * std::cos(yaw),
                                                local.z);
  }

  static std::vector<uint8_t> Photograph(Renderer& renderer, const Scene& scene, const View& view) {
    const RenderTarget target(kPicture);
    renderer.Prepare(scene, view, {});
    renderer.Draw(target.framebuffer());
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    return target.Read();
  }

  const Registry registry_ = StandardRegistry();
  std::unique_ptr<HeadlessContext> context_;
  std::unique_ptr<World> world_;
  Art art_;
  SceneBuilder builder_{registry_};
};

TEST_F(Rendering, TheShaderGivesTheBakedPositionsAtEachLevel) {
  while (world_->tick().count < 500) world_->Advance();
  const RenderTarget target(kPicture);
  Renderer renderer(Quality::kLow);
  const GlProgram program("agent", "PLAIN", "v_world");
  float worst = 0;
  for (const DrawLevel level : {DrawLevel::kFar, DrawLevel::kMiddle, DrawLevel::kNear}) {
    // Agents checked: at a whole frame, between frames, in a blend of two, and of three.
    std::array<int, 4> checked{};
    for (const Fixed fraction : {0_fx, 0.37_fx}) {
      const Scene& scene = BuildAt(level, fraction);
      renderer.Prepare(scene, {}, {});
      for (size_t index = 0; index < scene.figures.size(); ++index) {
        const Figure& figure = *scene.figures[index].figure;
        const std::vector<FigureClip> clips = figure.ClipsFor(world_->pack());
        std::array<int, 4> of_figure{};
        for (const AgentInstance& agent :
             scene.figures[index].instances[static_cast<size_t>(level)]) {
          const Pose pose = PoseOf(world_->state(), AgentId{agent.id}.index(), fraction,
                                   static_cast<Detail>(level));
          const auto blends =
              std::ranges::count_if(pose.weights, [](int w) { return w % 255 != 0; });
          const auto kind = blends > 0                                   ? 1 + blends
                            : pose.slots[0].frame.raw % Fixed::kOne != 0 ? 1
                                                                         : 0;
          if (++of_figure[kind] > 4) continue;
          ++checked[kind];
          const auto read =
              ReadBack(program, renderer.figures()[index], agent, figure.vertices.rows());
          for (uint32_t vertex = 0; vertex < read.size(); ++vertex) {
            const float error =
                glm::distance(read[vertex], Baked(figure, clips, pose, agent, vertex));
            ASSERT_LT(error, 0.001F) << "agent " << agent.id << ", vertex " << vertex;
            worst = std::max(worst, error);
          }
        }
      }
    }
    for (size_t kind = 0; kind <= static_cast<size_t>(level); ++kind)
      EXPECT_GT(checked[kind], 0) << "level " << static_cast<int>(level) << ", kind " << kind;
  }
  RecordProperty("worst_micrometres", static_cast<int>(worst * 1e6F));
}

TEST_F(Rendering, EachRenderInputChangesThePictureOfAMeshAndOfASprite) {
  Renderer renderer(Quality::kLow);
  const View view({103, 100, 9}, {100, 100, 8}, 50, kPicture);
  for (const DrawLevel level : {DrawLevel::kSprite, DrawLevel::kNear}) {
    Scene scene = BuildAt(level, 0_fx);
    for (SceneFigure& figure : scene.figures) figure.instances = {};
    std::vector<std::vector<uint8_t>> pictures = {Photograph(renderer, scene, view)};
    for (AgentInstance agent : std::vector<AgentInstance>{{},
                                                          {.team = 1},
                                                          {.glow = 255},
                                                          {.dissolve = 128},
                                                          {.elements = {255, 0, 0}},
                                                          {.elements = {0, 255, 0}},
                                                          {.elements = {0, 0, 255}},
                                                          {.flags = AgentInstance::kTranslucent},
                                                          {.frames = {5}}}) {
      agent.position = {100, 100, 7};
      scene.figures[0].instances[static_cast<size_t>(level)] = {agent};
      const std::vector<uint8_t> picture = Photograph(renderer, scene, view);
      EXPECT_EQ(std::ranges::count(pictures, picture), 0) << "look " << pictures.size();
      pictures.push_back(picture);
    }
  }
}

TEST_F(Rendering, FogLeavesOutWhomATeamCannotSee) {
  EXPECT_EQ(BuildAt(DrawLevel::kFar, 0_fx).strength[1], 1000U);
  for (int tick = 0; tick < 10; ++tick) world_->Advance();
  const Scene& scene = BuildAt(DrawLevel::kFar, 0_fx, 0);
  EXPECT_EQ(scene.strength[0], 1000U);
  EXPECT_EQ(scene.strength[1], 0U);
  const auto seen = [&](int x, int y) {
    return scene.fog.seen.at(y / 4 * scene.fog.columns + x / 4);
  };
  EXPECT_EQ(seen(63, 52), 255);
  EXPECT_EQ(seen(177, 52), 0);
}

TEST_F(Rendering, BodiesMoveEvenlyBetweenTicks) {
  while (world_->tick().count < 60) world_->Advance();
  BuildAt(DrawLevel::kFar, 0_fx);
  const Column<Vec2> before = world_->Get<Bodies>().position;
  world_->Advance();
  const AgentInstance agent = BuildAt(DrawLevel::kFar, 0.25_fx).figures[0].instances[1].at(0);
  const uint32_t row = AgentId{agent.id}.index();
  const Fixed step = world_->Get<Bodies>().position[row].x - before[row].x;
  ASSERT_GT(step, 0.05_fx);
  EXPECT_NEAR(agent.position[0], ToFloat(before[row].x + step / 4), 1e-4);
}

TEST_F(Rendering, AStreamedAgentWalksAtThePaceOfItsStepAndBlendsIntoAMontage) {
  const Pack& pack = world_->pack();
  const AnimationSets sets(pack);
  StreamAnimator gaits;
  // 6 m/s is twice the pace of a swordsman's run.
  SeenAgent agent{
      .alias = 7, .unit = pack.Find(pack.units, "swordsman").index, .step = {0.6_fx, 0_fx}};
  const auto at = [&](uint32_t tick) {
    return gaits.Update(pack, sets, {&agent, 1}, 3, {{tick}})[0];
  };
  const Locomotion first = at(100).locomotion;
  const int32_t length = sets.Of({agent.unit}).slots[first.move_slot].length;
  EXPECT_EQ(first.blend, Locomotion::kFull);
  EXPECT_NEAR((at(101).locomotion.move_time - first.move_time + length) % length, 2 * Fixed::kOne,
              8);

  agent.montage = {.start = {102}, .slot = SlotNumber(Category::kAttack, 0)};
  EXPECT_EQ(at(102).transition.to, agent.montage);
  EXPECT_FALSE(at(106).transition.from);  // A blend lasts a sixth of a second.
  EXPECT_EQ(at(107).transition.from, agent.montage);
}

TEST_F(Rendering, PortraitsShareAPageThatGoesWithTheLastCard) {
  const GpuFigure figure(BuildAt(DrawLevel::kNear, 0_fx).figures[0]);
  Portraits portraits;
  const Portrait small{&figure, {}, {1, 0, 0}, {64, 96}};
  const Portrait large{&figure, {}, {1, 0, 0}, {300, 300}};
  const auto pictures = portraits.Draw(std::vector{small, small, large});
  EXPECT_EQ(pictures[0].texture, pictures[1].texture);
  EXPECT_NE(pictures[0].texture, pictures[2].texture);
  EXPECT_EQ(portraits.pages(), 2U);
  portraits.Draw({});
  EXPECT_EQ(portraits.pages(), 0U);
}

TEST_F(Rendering, PaintedGroundHasItsKindsColourWhereItIsPainted) {
  const ScratchFolder folder;
  folder.Write("m.map", "type octile\nheight 2\nwidth 2\nmap\nL~\n..\n");
  const std::string scenario = folder.Write("s.toml", R"(rules = 2
map = { file = "m.map", cell_size = 30 }
army = [{ team = "red", unit = "archer", count = 1, at = [1, 1] }]
terrain.lava = { letter = "L", colour = [220, 30, 20] })");
  const World world(LoadScenario({scenario}, registry_).value(), registry_, 1);
  Renderer renderer(Quality::kLow);
  const View view({30, 29, 70}, {30, 30, 0}, 45, kPicture);
  const std::vector<uint8_t> pixels =
      Photograph(renderer, builder_.Build(world, art_, 0_fx, {}, {}), view);
  const auto strongest_channel = [&](glm::vec2 ground) {
    const glm::ivec2 at = *view.PixelOf({ground, 0});
    const uint8_t* pixel = &pixels[static_cast<size_t>(at.y * kPicture.width + at.x) * 4];
    return std::max_element(pixel, pixel + 3) - pixel;
  };
  EXPECT_EQ(strongest_channel({15, 45}), 0);
  EXPECT_EQ(strongest_channel({45, 45}), 2);
  EXPECT_NE(strongest_channel({45, 15}), 2);
}

}  // namespace
}  // namespace phalanx::viewer

// As ../leaks.supp does for the viewer.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:<unknown module>"; }
