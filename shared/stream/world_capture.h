#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/agents/agents.h"
#include "sim/animation/animation.h"
#include "sim/animation/animation_sets.h"
#include "sim/animation/motion_matching/blend_stack.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/projectiles.h"
#include "sim/root_motion/source_pool.h"
#include "sim/structures/structures.h"
#include "sim/vision/fog_map.h"
#include "stream/audience.h"
#include "stream/squad_summary.h"

namespace phalanx {

// A copy of the columns that streams are made from, so that other threads can make them while the
// world goes on. It takes 53 bytes an agent. The pack and the registry must outlive it.
struct WorldCapture {
  struct MatchedClip {
    uint32_t agent = 0;
    PlayingClip clip;
  };

  // `logged` lists the columns to copy for a ColumnLog.
  explicit WorldCapture(const State& state, std::span<const uint32_t> logged = {});
  // Copies a later state of the same world, into the same memory.
  void Retake(const State& state, std::span<const uint32_t> logged = {});

  uint32_t rows() const { return static_cast<uint32_t>(id.size()); }
  Ownership OwnershipOf(uint32_t row) const { return {squads[squad[row].index].slot, team[row]}; }

  const Pack& pack;
  std::shared_ptr<const AnimationSets> sets;
  Fixed gravity;
  Tick tick;

  // By row.
  std::vector<AgentId> id;
  std::vector<Life> life;
  std::vector<Ref<Unit>> unit;
  std::vector<uint8_t> team;
  std::vector<Ref<Squad>> squad;
  std::vector<uint8_t> status;
  std::vector<Vec2> position;
  std::vector<Fixed> z;
  std::vector<uint8_t> airborne;
  std::vector<Angle> yaw;
  std::vector<Fixed> health;
  std::vector<Montage> montage;
  std::vector<uint8_t> idle_slot, move_slot;
  std::vector<int32_t> idle_offset, move_time;
  std::vector<uint8_t> glow;
  std::vector<uint8_t> dissolve;
  std::vector<RenderInputs::Elements> element;

  Sources sources;
  std::vector<MatchedClip> clips;  // In agent order.
  std::vector<Projectile> projectiles;
  std::vector<ListedSquad> squads;
  std::vector<Structure> structures;
  FogMap fog;
  std::vector<std::vector<uint8_t>> logged_columns;
};

}  // namespace phalanx
