#pragma once

#include <cstddef>

#include "phalanx/client.h"

// The size with which each struct was first released, and so the least that a caller may give. Each
// names its last member of that time, so it stays right when the struct grows.

namespace phalanx::c_api {

#define PHALANX_FIRST_ENDED_WITH(Struct, member)                        \
  constexpr size_t FirstSize(const Struct* /*type*/) {                  \
    return offsetof(Struct, member) + sizeof(decltype(Struct::member)); \
  }

PHALANX_FIRST_ENDED_WITH(phalanx_options, most_ticks)
PHALANX_FIRST_ENDED_WITH(phalanx_standing, corrections)
PHALANX_FIRST_ENDED_WITH(phalanx_input, aim)
PHALANX_FIRST_ENDED_WITH(phalanx_event, reserved)
PHALANX_FIRST_ENDED_WITH(phalanx_map, wall_height)
PHALANX_FIRST_ENDED_WITH(phalanx_squad, centre)
PHALANX_FIRST_ENDED_WITH(phalanx_banner, centre)
PHALANX_FIRST_ENDED_WITH(phalanx_hero, cooldowns)
PHALANX_FIRST_ENDED_WITH(phalanx_buff, seconds_left)
PHALANX_FIRST_ENDED_WITH(phalanx_lens, far_distance)
PHALANX_FIRST_ENDED_WITH(phalanx_frame, reserved)
PHALANX_FIRST_ENDED_WITH(phalanx_batch, reserved)
PHALANX_FIRST_ENDED_WITH(phalanx_figure, sprite_frames)
PHALANX_FIRST_ENDED_WITH(phalanx_projectile, velocity)
PHALANX_FIRST_ENDED_WITH(phalanx_gate, open)
PHALANX_FIRST_ENDED_WITH(phalanx_cue, reserved)
PHALANX_FIRST_ENDED_WITH(phalanx_action, price)
PHALANX_FIRST_ENDED_WITH(phalanx_structure, health)
PHALANX_FIRST_ENDED_WITH(phalanx_path_point, seconds)
PHALANX_FIRST_ENDED_WITH(phalanx_portrait, reserved)
PHALANX_FIRST_ENDED_WITH(phalanx_marker, position)
PHALANX_FIRST_ENDED_WITH(phalanx_asset, reserved)
PHALANX_FIRST_ENDED_WITH(phalanx_instance, unit)
PHALANX_FIRST_ENDED_WITH(phalanx_player, connected)
PHALANX_FIRST_ENDED_WITH(phalanx_match, respawn_seconds)
PHALANX_FIRST_ENDED_WITH(phalanx_team, damage)
PHALANX_FIRST_ENDED_WITH(phalanx_agent, weights)
PHALANX_FIRST_ENDED_WITH(phalanx_pick, instance)
PHALANX_FIRST_ENDED_WITH(phalanx_figure_clip, frame_count)
PHALANX_FIRST_ENDED_WITH(phalanx_host_options, reserved)
PHALANX_FIRST_ENDED_WITH(phalanx_host_standing, port)
PHALANX_FIRST_ENDED_WITH(phalanx_join, rejoin)
PHALANX_FIRST_ENDED_WITH(phalanx_grant, rejoin)
PHALANX_FIRST_ENDED_WITH(phalanx_replay, build)
PHALANX_FIRST_ENDED_WITH(phalanx_replay_standing, last_tick)

#undef PHALANX_FIRST_ENDED_WITH

constexpr size_t FirstSize(const double* /*type*/) { return sizeof(double); }

}  // namespace phalanx::c_api
