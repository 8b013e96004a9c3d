#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "math/curve.h"
#include "state/handles.h"

namespace phalanx {

enum class NotifyKind : uint8_t { kHit, kRelease, kFootstep, kWindowStart, kWindowEnd, kEnd };
constexpr std::string_view NamesOf(NotifyKind /*unused*/) {
  return "hit release footstep window_start window_end end";
}

constexpr Fixed kMaxClipSeconds = 240_fx;

struct ClipNotify {
  static constexpr std::string_view kTable = "notifies";

  NotifyKind kind = NotifyKind::kHit;
  Fixed at;

  void Describe(auto& f) const {
    f("kind", kind, "What happens").Range(0, 4).Required();
    f("at", at, "Seconds into the clip").Range(0_fx, kMaxClipSeconds).Required();
  }
};

struct ClipWindow {
  static constexpr std::string_view kTable = "windows";

  Text name;
  Fixed start;
  Fixed end;

  void Describe(auto& f) const {
    f("name", name, "What a warped source calls it").Required();
    f("start", start, "Seconds into the clip").Range(0_fx, kMaxClipSeconds).Required();
    f("end", end, "Seconds into the clip").Range(0_fx, kMaxClipSeconds).Required();
  }
};

// A named value that changes through a clip, for motion matching to compare.
struct ClipCurve {
  static constexpr std::string_view kTable = "clip_curves";

  Text name;
  Slice<CurveKey> keys;

  void Describe(auto& f) const {
    f("name", name, "What a channel calls it").Required();
    f("keys", keys, "Its values, from the clip's start at 0 to its end at 1")
        .Range(1, 4096)
        .Required();
  }
};

// All that the simulation knows of an animation.
struct Clip {
  static constexpr std::string_view kTable = "clips";

  Text name;
  Fixed seconds;
  int32_t frame_rate = 30;
  Slice<ClipNotify> notifies;
  Slice<ClipWindow> windows;
  Slice<PathKey> root_motion;
  Slice<TurnKey> root_yaw;
  Slice<ClipCurve> curves;

  void Describe(auto& f) const {
    f("name", name);
    f("seconds", seconds, "Its length").Range(0.004_fx, kMaxClipSeconds).Required();
    f("frame_rate", frame_rate, "Frames a second").Range(1, 120);
    f("notifies", notifies, "Moments that it reports").Range(0, 64);
    f("windows", windows, "Named stretches; each reports its start and end").Range(0, 16);
    f("root_motion", root_motion, "Where the root is at each time").Range(0, 32768);
    f("root_yaw", root_yaw, "How far the root has turned at each time").Range(0, 32768).Since(2);
    f("curves", curves, "Named values that motion matching can compare").Range(0, 16).Since(2);
  }
};

enum class Category : uint8_t { kIdle, kMove, kFall, kAppear, kAttack, kHit, kDeath, kOther };
constexpr std::string_view NamesOf(Category /*unused*/) {
  return "idle move fall appear attack hit death other";
}

constexpr uint32_t kCategories = 8;
constexpr uint32_t kSlotsPerCategory = 5;

struct AnimationSlot {
  static constexpr std::string_view kTable = "animation_slots";

  Ref<Clip> clip;
  Fixed length;
  int32_t start_frame = 0;
  int32_t end_frame = 0;

  void Describe(auto& f) const {
    f("clip", clip, "The clip to play").Required();
    f("length", length, "Seconds for one pass; 0 keeps the clip's own pace")
        .Range(0_fx, kMaxClipSeconds);
    f("start_frame", start_frame, "The first frame").Range(0, 28800);
    f("end_frame", end_frame, "The last frame; 0 for the clip's last").Range(0, 28800);
  }
};

struct AnimationSet {
  static constexpr std::string_view kTable = "animations";

  Text name;
  std::array<Slice<AnimationSlot>, kCategories> slots;
  Fixed blend_speed = 6_fx;
  Fixed angular_speed_weight;
  Vec2 idle_offset;
  Vec2 move_offset;
  Fixed idle_speed;
  Fixed move_speed = 1.5_fx;
  bool move_can_reverse = true;
  Fixed falling_delay = 0.1_fx;

  void Describe(auto& f) const {
    f("name", name);
    f("idle", slots[0], "Standing; picked at spawn").Range(0, kSlotsPerCategory);
    f("move", slots[1], "Walking or running; picked at spawn").Range(0, kSlotsPerCategory);
    f("fall", slots[2], "Loops while in the air").Range(0, kSlotsPerCategory);
    f("appear", slots[3], "Played on spawning after the start").Range(0, kSlotsPerCategory);
    f("attack", slots[4], "Played by skills").Range(0, kSlotsPerCategory);
    f("hit", slots[5], "Played on taking damage").Range(0, kSlotsPerCategory);
    f("death", slots[6], "Played on dying").Range(0, kSlotsPerCategory);
    f("other", slots[7], "Played by skills").Range(0, kSlotsPerCategory);
    f("blend_speed", blend_speed, "Blend weight a second in a transition").Range(0.1_fx, 120_fx);
    f("angular_speed_weight", angular_speed_weight,
      "The m/s that a turn of one radian a second counts as in the idle-move blend")
        .Range(0_fx, 10_fx);
    f("idle_offset", idle_offset, "Least and most seconds of a random start in the idle clip")
        .Range(0_fx, kMaxClipSeconds);
    f("move_offset", move_offset, "The same for the move clip").Range(0_fx, kMaxClipSeconds);
    f("idle_speed", idle_speed, "The m/s up to which only idle shows").Range(0_fx, 100_fx);
    f("move_speed", move_speed,
      "The m/s from which only move shows, and at which it plays at rate 1")
        .Range(0.01_fx, 100_fx);
    f("move_can_reverse", move_can_reverse, "Whether the move clip plays backwards on backing up");
    f("falling_delay", falling_delay, "Seconds in the air before the fall clip").Range(0_fx, 2_fx);
  }
};

}  // namespace phalanx
