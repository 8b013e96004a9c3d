// Times the frames of a battle of 100,000 in contact. Every frame follows a new tick, which is the
// worst case: the caches are cold and the positions must be copied.

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "launch/scenario.h"
#include "program/command_line.h"
#include "scene/scene_builder.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "viewer/render/headless_context.h"
#include "viewer/render/renderer.h"

namespace phalanx::viewer {
namespace {

constexpr Extent kScreen{1280, 720};

double Milliseconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void TimeView(const char* name, const View& view, World& world, const Art& art) {
  SceneBuilder builder(world.registry());
  Renderer high(Quality::kHigh);
  Renderer low(Quality::kLow);
  const RenderTarget target(kScreen);
  std::vector<double> building;
  std::vector<double> preparing;
  for (int frame = 0; frame < 21; ++frame) {
    world.Advance();
    const double start = Milliseconds(CLOCK_THREAD_CPUTIME_ID);
    const Scene& scene = builder.Build(world, art, 0.5_fx, {}, high.SceneCameraOf(view));
    building.push_back(Milliseconds(CLOCK_THREAD_CPUTIME_ID) - start);
    high.Prepare(scene, view, {});
    preparing.push_back(Milliseconds(CLOCK_THREAD_CPUTIME_ID) - start);
  }
  std::array<size_t, 2> drawn{};  // Sprites and meshes.
  for (const SceneFigure& figure : builder.scene().figures) {
    for (size_t level = 0; level < kDrawLevels; ++level)
      drawn[level > 0 ? 1 : 0] += figure.instances[level].size();
  }
  const auto frame_rate = [&](Renderer& renderer) {
    std::vector<double> frames;
    for (int frame = 0; frame < 3; ++frame) {
      const double start = Milliseconds(CLOCK_MONOTONIC);
      renderer.Prepare(builder.Build(world, art, 0.5_fx, {}, renderer.SceneCameraOf(view)), view,
                       {});
      renderer.Draw(target.framebuffer());
      glFinish();
      frames.push_back(Milliseconds(CLOCK_MONOTONIC) - start);
    }
    return 1000 / Median(frames);
  };
  const double high_rate = frame_rate(high);
  fmt::print("{:<16}{:>8}{:>8}{:>7}{:>10.2f}{:>12.2f}{:>10.1f}{:>9.1f}\n", name, drawn[0], drawn[1],
             high.draw_calls(), Median(building), Median(preparing), high_rate, frame_rate(low));
}

absl::Status TimeViews() {
  PHALANX_ASSIGN_OR_RETURN(const auto context, HeadlessContext::Open());
  const Registry registry = StandardRegistry();
  ArtPacks packs;
  PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario({"field"}, registry, &packs));
  PHALANX_ASSIGN_OR_RETURN(const Art art, packs.Open());
  World world(pack, registry, 1);
  while (world.tick().count < 300) world.Advance();

  fmt::print("field, at 1280x720 on {}\n", RendererName());
  fmt::print("{:<16}{:>8}{:>8}{:>7}{:>10}{:>12}{:>10}{:>9}\n", "view", "sprites", "meshes", "calls",
             "scene ms", "prepare ms", "fps high", "fps low");
  TimeView("whole army", View({-700, 905, 1200}, {200, 905, 0}, 42, kScreen), world, art);
  TimeView("along the line", View({190, 20, 14}, {200, 80, 0}, 42, kScreen), world, art);
  TimeView("overhead", View({155, 690, 40}, {200, 690, 0}, 42, kScreen), world, art);
  return absl::OkStatus();
}

}  // namespace
}  // namespace phalanx::viewer

int main(int argc, char** argv) {
  phalanx::CommandLine line("bench-viewer", "Times the viewer's frames with 100,000 agents.");
  line.Does(phalanx::viewer::TimeViews);
  return line.Run(argc, argv);
}
