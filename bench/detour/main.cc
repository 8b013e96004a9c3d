// Times DetourCrowd, the usual choice for crowds in games, as a yardstick for `phalanx bench`.
// Two square blocks start 16 m apart on open ground and walk into each other.

#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <memory>
#include <nlohmann/json.hpp>
#include <vector>

#include "program/command_line.h"
#include "program/json.h"

namespace phalanx {
namespace {

constexpr float kRadius = 0.4F;
constexpr float kSpacing = 1.0F;
constexpr float kSpeed = 3.5F;
constexpr float kGap = 16.0F;
constexpr float kRange = 2.0F;
constexpr float kTickSeconds = 1.0F / 30;
constexpr int kFirstTimedTick = 120;
constexpr int kTicks = 180;
constexpr uint16_t kGroundSide = 1000;
constexpr float kCentre = kGroundSide / 2.0F;

// DetourCrowd's proximity grid has 16-bit indices, and it hangs from about 26,000 agents.
constexpr int kLargestCrowd = 16000;

// One square polygon, so that no time goes on paths.
bool BuildGround(dtNavMesh& mesh) {
  constexpr uint16_t kNoNeighbour = 0x800F;
  const std::array<uint16_t, 12> corners = {
      0, 0, 0, 0, 0, kGroundSide, kGroundSide, 0, kGroundSide, kGroundSide, 0, 0};
  const std::array<uint16_t, 8> polygon = {
      0, 1, 2, 3, kNoNeighbour, kNoNeighbour, kNoNeighbour, kNoNeighbour};
  const uint16_t flags = 1;
  const uint8_t area = 0;
  dtNavMeshCreateParams params{.verts = corners.data(),
                               .vertCount = 4,
                               .polys = polygon.data(),
                               .polyFlags = &flags,
                               .polyAreas = &area,
                               .polyCount = 1,
                               .nvp = 4,
                               .bmax = {kGroundSide, 1, kGroundSide},
                               .walkableHeight = 2,
                               .walkableRadius = kRadius,
                               .walkableClimb = 1,
                               .cs = 1,
                               .ch = 1};
  uint8_t* data = nullptr;
  int size = 0;
  return dtCreateNavMeshData(&params, &data, &size) &&
         dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

// Each agent heads for its own mirror image in the other block.
bool AddBlocks(dtCrowd& crowd, dtPolyRef ground, int agents) {
  const dtCrowdAgentParams params{.radius = kRadius,
                                  .height = 2,
                                  .maxAcceleration = 8,
                                  .maxSpeed = kSpeed,
                                  .collisionQueryRange = kRange,
                                  .pathOptimizationRange = 30 * kRadius,
                                  .updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE};
  const int columns = static_cast<int>(std::ceil(std::sqrt(agents / 2.0)));
  for (int i = 0; i < agents; ++i) {
    const int rank = i / 2 / columns;
    const int file = i / 2 % columns;
    const float along =
        (kGap / 2 + kSpacing * static_cast<float>(rank)) * (i % 2 == 0 ? -1.0F : 1.0F);
    const float across = kSpacing * (static_cast<float>(file) - static_cast<float>(columns) / 2);
    const std::array start = {kCentre + along, 0.0F, kCentre + across};
    const std::array goal = {kCentre - along, 0.0F, kCentre + across};
    const int index = crowd.addAgent(start.data(), &params);
    if (index < 0 || !crowd.requestMoveTarget(index, ground, goal.data())) return false;
  }
  return true;
}

absl::Status Measure(int agents) {
  dtNavMesh mesh;
  dtCrowd crowd;
  if (!BuildGround(mesh) || !crowd.init(agents, kRadius, &mesh) ||
      !AddBlocks(crowd, mesh.getPolyRefBase(std::as_const(mesh).getTile(0)), agents)) {
    return CheckFailed("DetourCrowd refused the set-up");
  }
  // The cheapest of the library's sample settings.
  dtObstacleAvoidanceParams avoidance = *crowd.getObstacleAvoidanceParams(0);
  avoidance.velBias = 0.5F;
  avoidance.adaptiveDivs = 5;
  avoidance.adaptiveRings = 2;
  avoidance.adaptiveDepth = 1;
  crowd.setObstacleAvoidanceParams(0, &avoidance);

  std::vector<double> seconds;
  for (int tick = 0; tick < kTicks; ++tick) {
    const std::clock_t start = std::clock();
    crowd.update(kTickSeconds, nullptr);
    if (tick < kFirstTimedTick) continue;
    seconds.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::ranges::sort(seconds);

  // A crowd that never set off would be cheap and prove nothing.
  int moving = 0;
  for (int i = 0; i < agents; ++i) {
    moving += crowd.getAgent(i)->targetState == DT_CROWDAGENT_TARGET_VALID ? 1 : 0;
  }
  if (moving < agents) return CheckFailed(fmt::format("only {} agents found a path", moving));

  Json result = {{"agents", agents},
                 {"ns_per_agent_tick", Rounded(seconds[seconds.size() / 2] * 1e9 / agents, 1)}};
  fmt::print("{}\n", DumpJson(result));
  return absl::OkStatus();
}

}  // namespace
}  // namespace phalanx

int main(int argc, char** argv) {
  int agents = 10000;
  phalanx::CommandLine command_line("detour-crowd", "Times a tick of DetourCrowd, as JSON.");
  command_line.Number({"--agents", "N"}, agents, 2, phalanx::kLargestCrowd,
                      "The size of the crowd (10000)");
  command_line.Examples({"detour-crowd --agents 2000"});
  command_line.Does([&] { return phalanx::Measure(agents); });
  return command_line.Run(argc, argv);
}
