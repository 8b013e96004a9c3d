#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "client/client.h"
#include "scene/corpse_field.h"
#include "scene/cutscene.h"
#include "scene/scene.h"
#include "scene/stream_animator.h"
#include "scene/unit_meshes.h"
#include "sim/nav/terrain.h"
#include "stream/known_structures.h"

namespace phalanx {

class Registry;

class InstanceSorter;

// What an engine needs to animate a mesh of its own.
struct AgentMotion {
  Pose pose;
  Vec2 velocity;
};

// Turns a world or a client into a Scene, once a frame. It needs no graphics library, and in a
// steady battle it allocates nothing for its instances. A result lasts until the next call, and no
// longer than the pack and the art.
class SceneBuilder {
 public:
  // The registry must outlive the builder.
  explicit SceneBuilder(const Registry& registry) : registry_(registry) {}

  // `fraction` is the share of a tick that has passed since the world made its last. With a team,
  // the scene has only what that team sees.
  const Scene& Build(const World& world, const Art& art, Fixed fraction,
                     std::optional<uint8_t> team, const SceneCamera& lens);

  // Either kind of client, with its own hero where it is predicted to be.
  const Scene& Build(Client& client, NetTime now, const SceneCamera& lens);

  // The scenes built from now on have this frame's actors, and lack what its camera's timeline
  // hides.
  void Direct(const Pack& pack, const TimelineFrame& frame) { cutscene_ = {pack, frame}; }

  // From now on the dead stay where they fell, the newest `budget` of them, as instances with no
  // health. By default they dissolve when the simulation removes them.
  void KeepCorpses(size_t budget) { corpse_budget_ = budget; }
  bool keeps_corpses() const { return corpse_budget_ > 0; }
  // Build notes who is dying. This does so for a tick that is not drawn, which may be any of the
  // battle's.
  void NoteDeaths(const World& world);

  // The motion of an instance of the scene that was last built, from the same world or client.
  // Nothing for an actor or a corpse.
  std::optional<AgentMotion> MotionOf(const World& world, uint32_t id) const;
  std::optional<AgentMotion> MotionOf(const Client& client, uint32_t id) const;

  const Scene& scene() const { return scene_; }
  // Null until there is a pack.
  const UnitMeshes* meshes() const { return meshes_.get(); }

 private:
  // Where everyone was at one tick.
  struct Transforms {
    Tick tick = Tick::Never();
    std::vector<Vec2> position;
    std::vector<Fixed> z;
    std::vector<Angle> yaw;
  };

  void Begin(const Pack& pack, const Art& art, TickTime time);
  void AddHero(const Client& client, uint32_t id, InstanceSorter& sorter);
  void ApplyCutscene(const World& world);
  CorpseField& CorpsesOf(const Pack& pack);
  // `is_dying` says whether the agent with an id is still drawn as itself.
  void AddCorpses(Tick tick, std::optional<uint8_t> team,
                  const std::function<bool(uint32_t id)>& is_dying, InstanceSorter& sorter);
  void NoteBlast(Vec2 centre, Ref<SourceDef> def, Tick began);
  // Whether the fog is due to be drawn again, in which case it is now all unseen.
  bool RestartFog(Tick tick, std::optional<uint8_t> team, Fixed square_size);

  void SetStructures(std::span<const Structure> known);

  // In world_scene.cc.
  void AddWorldStructures(const World& world, std::optional<uint8_t> team);
  void Remember(const World& world);
  void Interpolate(uint32_t row, Fixed fraction, AgentInstance& instance) const;
  void AddWorld(const World& world, Fixed fraction, std::optional<uint8_t> team, AgentId left_out,
                InstanceSorter& sorter);
  void AddWorldEffects(const World& world, Fixed fraction, std::optional<uint8_t> team);

  // In stream_scene.cc.
  void AddStream(const Client& client, std::span<const SeenAgent> agents, InstanceSorter& sorter);
  Pose StreamedPose(const Client& client, const SeenAgent& agent, const StreamAnimation& gait,
                    Detail detail) const;
  void AddStreamEffects(const Client& client, std::span<const SeenAgent> agents);
  void GuessFog(const Client& client, std::span<const SeenAgent> agents);

  const Registry& registry_;
  Scene scene_;
  std::unique_ptr<UnitMeshes> meshes_;
  std::unique_ptr<Terrain> terrain_;
  std::vector<uint8_t> fiery_;       // By projectile.
  std::vector<float> blast_radius_;  // By source; 0 for one that is no blast.
  Transforms before_;
  Transforms after_;
  NetTime tick_seen_{};  // When a lockstep client's newest tick was first drawn.
  TickTime time_;        // Of the scene.
  StreamAnimator animator_;
  std::span<const SeenAgent> streamed_agents_;  // The client's, sorted by alias.
  std::span<const StreamAnimation> streamed_gaits_;
  Cutscene cutscene_;
  Tick fog_tick_ = Tick::Never();
  std::optional<uint8_t> fog_team_;
  StructureMemory structures_;
  Tick structures_tick_ = Tick::Never();
  std::optional<uint8_t> structures_team_;
  size_t corpse_budget_ = 0;
  CorpseField corpses_;
  const Pack* corpses_pack_ = nullptr;
};

inline Float3 ToFloats(Vec3 v) { return {ToFloat(v.x), ToFloat(v.y), ToFloat(v.z)}; }

uint64_t FlightId(Tick start, Vec3 from, Vec3 course);

// The render inputs, health and flags of the agent in a row.
void ReadRenderInputs(const State& state, uint32_t row, AgentInstance& instance);

// Moves an instance from the true place of the agent in a row to its drawn root.
void AddRootGap(const State& state, uint32_t row, Fixed fraction, AgentInstance& instance);

}  // namespace phalanx
