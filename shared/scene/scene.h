#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "math/fixed.h"
#include "sim/content/limits.h"

// One frame of a battle, as any renderer wants it. Lengths are metres; X is east, Y north and Z up.

namespace phalanx {

class Terrain;
struct Figure;
struct Pack;
struct Texture;

using Float3 = std::array<float, 3>;

constexpr float ToFloat(Fixed value) { return static_cast<float>(value.raw) / Fixed::kOne; }
constexpr Fixed ToFixed(float value) { return {static_cast<int32_t>(value * Fixed::kOne)}; }

// One agent, laid out to be copied into a vertex buffer as it is.
struct AgentInstance {
  static constexpr uint16_t kNoSquad = UINT16_MAX;
  static constexpr uint8_t kTranslucent = 1;
  static constexpr uint8_t kHero = 2;
  static constexpr uint8_t kActor = 4;  // A timeline's own, which is no agent and has no id.

  Float3 position{};
  // Frames of the figure's animation texture, with fractions. A shader draws
  // mix(mix(frames[0], frames[1], weights[0]), frames[2], weights[1]). For a sprite, frames[0] is
  // an index into SceneFigure::sprite_frames.
  Float3 frames{};
  std::array<uint8_t, 2> weights{};  // Of 255, as are the next four members.
  uint8_t glow = 0;
  uint8_t dissolve = 0;
  std::array<uint8_t, 3> elements{};  // Ice, fire and poison.
  uint8_t health = 255;               // 0 once it is dying.
  uint16_t yaw = 0;                   // Of 65536.
  uint8_t team = 0;
  uint8_t flags = 0;
  uint32_t id = 0;            // As this client's commands name it,
  uint16_t squad = kNoSquad;  // and its squad likewise.
  uint16_t unit = 0;
};
static_assert(sizeof(AgentInstance) == 44);

// The share that each of three frames has in a blend with those two weights. They add up to 1.
inline Float3 BlendShares(std::array<uint8_t, 2> weights) {
  const float second = static_cast<float>(weights[0]) / 255;
  const float third = static_cast<float>(weights[1]) / 255;
  return {(1 - second) * (1 - third), second * (1 - third), third};
}

// The three levels of a figure's mesh have the numbers of their Detail.
enum class DrawLevel : uint8_t { kSprite, kFar, kMiddle, kNear };
inline constexpr size_t kDrawLevels = 4;

// The poses that a sprite can take: where each run of them starts.
namespace sprite_pose {
inline constexpr uint32_t kIdle = 0;
inline constexpr uint32_t kMove = 1;
inline constexpr uint32_t kAttack = 5;
inline constexpr uint32_t kDeath = 9;
inline constexpr uint32_t kCount = 12;
}  // namespace sprite_pose

// A figure (an animated mesh) and its instances in view: one draw call for each level of detail.
struct SceneFigure {
  const Figure* figure = nullptr;
  const Texture* texture = nullptr;  // Null if it has none.
  float height = 0;                  // Standing idle.
  std::array<float, sprite_pose::kCount> sprite_frames{};
  std::array<std::vector<AgentInstance>, kDrawLevels> instances;
};

// The camera, for culling and for levels of detail.
struct SceneCamera {
  static constexpr float kPersonHeight = 1.8F;

  std::array<float, 16> view_projection{};  // By columns. With zeros, nothing is culled.
  Float3 eye{};
  float focal_length = 1000;  // The pixels that one metre covers, one metre away.
  // How many pixels tall a person must be to get the far, the middle and the near mesh.
  Float3 least_pixels{16, 36, 80};
};

struct SceneMissile {
  Float3 position{};
  Float3 velocity{};
  bool fiery = false;  // It leaves a buff of fire.
  uint16_t def = 0;    // Its row of the projectiles table.
  uint64_t id = 0;     // A hash of its launch, so the same throughout its flight.
};

// A radial force, from the moment that it threw somebody.
struct SceneBlast {
  static constexpr float kSeconds = 1.2F;

  Float3 centre{};
  float radius = 0;
  double began = 0;  // As Scene::seconds.
};

// A structure, as the scene's team last saw it.
struct SceneStructure {
  uint32_t id = 0;    // The same for as long as it is known to stand.
  uint16_t type = 0;  // Its row of the structures table.
  uint8_t team = 0;
  bool rising = false;
  bool open = false;
  float health = 1;  // A share of the full health. That of a rising one starts at a tenth.
  std::array<float, 2> low{};
  std::array<float, 2> high{};
};

struct SceneFog {
  int32_t columns = 0;  // 0 when all is seen.
  int32_t rows = 0;
  float square_size = 1;
  std::vector<uint8_t> seen;  // 0 or 255, row by row from the south.
  uint32_t version = 0;       // It changes when they may have.
};

struct SceneDot {
  float x = 0;
  float y = 0;
  uint8_t team = 0;
};

struct Scene {
  const Pack* pack = nullptr;  // Null, like the terrain, until a client has loaded.
  const Terrain* terrain = nullptr;
  double seconds = 0;  // Of the battle.

  uint32_t map_version = 0;      // Changes when the pack does.
  uint32_t figures_version = 0;  // Changes when the list of figures does.
  std::vector<SceneFigure> figures;
  std::vector<uint16_t> figure_of_unit;

  std::vector<SceneMissile> missiles;
  std::vector<SceneBlast> blasts;
  std::vector<uint8_t> gate_open;
  std::vector<SceneStructure> structures;
  SceneFog fog;

  // Living agents that the client knows of, by team, whether or not they are in view.
  std::array<uint32_t, kMaxTeams> strength{};
  std::vector<SceneDot> dots;  // A sample of at most a few thousand of those agents, for a minimap.
};

}  // namespace phalanx
