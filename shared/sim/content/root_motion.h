#pragma once

#include <cstdint>
#include <string_view>

#include "math/angle.h"
#include "math/curve.h"
#include "sim/content/clip.h"
#include "sim/content/limits.h"
#include "state/handles.h"

namespace phalanx {

enum class SourceMode : uint8_t { kAdditive, kOverride };
constexpr std::string_view NamesOf(SourceMode /*unused*/) { return "additive override"; }

enum class FinishMode : uint8_t { kKeep, kSet, kClamp };
constexpr std::string_view NamesOf(FinishMode /*unused*/) { return "keep set clamp"; }

enum class RotationMode : uint8_t { kNone, kFaceTarget, kYaw };
constexpr std::string_view NamesOf(RotationMode /*unused*/) { return "none face_target yaw"; }

enum class ApplyMode : uint8_t { kAdd, kReplace, kRaise, kBlock, kQueue };
constexpr std::string_view NamesOf(ApplyMode /*unused*/) { return "add replace raise block queue"; }

constexpr Fixed kMaxSourceSeconds = 3600_fx;

struct SourceRotation {
  RotationMode mode = RotationMode::kNone;
  Angle yaw;
  Slice<CurveKey> curve;
  Fixed rate = 1_fx;

  void Describe(auto& f) const {
    f("rotation", mode, "How the agent turns");
    f("yaw", yaw, "Degrees: from east for a source, from the path's direction for a leg");
    f("rotation_curve", curve, "The share of the turn done, by elapsed fraction").Range(0, 64);
    f("rotation_rate", rate, "2 ends the turn halfway through").Range(0.01_fx, 1000_fx);
  }
};

// One leg of a path, or one window of a warped animation.
struct SourceLeg {
  static constexpr std::string_view kTable = "legs";

  Text window;
  Fixed duration = 1_fx;
  Fixed along = 1_fx;
  Vec3 point;
  Slice<CurveKey> time_curve;
  Slice<PathKey> offset;
  SourceRotation rotation;

  void Describe(auto& f) const {
    f("window", window, "animation_warped: the clip's window that ends at this point");
    f("duration", duration, "path: seconds").Range(0.001_fx, 100_fx);
    f("along", along, "Where `point` is measured from: 0 is the start and 1 the target")
        .Range(0_fx, 1_fx);
    f("point", point, "Where the leg ends: metres ahead, right and up").Range(-1000_fx, 1000_fx);
    f("time_curve", time_curve, "path: progress by elapsed fraction").Range(0, 64);
    f("offset", offset, "path: added to the straight line, by progress").Range(0, 64);
    f("", rotation);
  }
};

// A root-motion source as content defines it. Each type reads only the fields that name it.
struct SourceDef {
  static constexpr std::string_view kTable = "sources";

  Text name;
  Text type;
  int16_t priority = 0;
  SourceMode mode = SourceMode::kAdditive;
  ApplyMode apply = ApplyMode::kAdd;
  Fixed duration = 1_fx;
  Fixed start_time;
  bool ignore_z = false;
  FinishMode finish = FinishMode::kKeep;
  Vec3 finish_velocity;
  Fixed finish_speed;
  SourceRotation rotation;
  Slice<CurveKey> time_curve;

  Vec3 velocity;
  Slice<CurveKey> strength_curve;
  Fixed strength;
  Fixed radius = 1_fx;
  Slice<CurveKey> distance_curve;
  bool flat = false;
  Vec3 direction;

  Fixed distance;
  Fixed stop_short;
  Slice<PathKey> offset;
  bool restrict_speed = false;
  Fixed height;
  Slice<CurveKey> height_curve;
  bool until_landing = false;
  int32_t segments = 0;
  Slice<SourceLeg> legs;

  Ref<Clip> clip;
  Fixed clip_start;
  Fixed clip_end;
  Fixed play_rate = 1_fx;
  bool live = false;
  bool adjust_x = true;
  bool adjust_y = true;
  bool adjust_z = true;

  void Describe(auto& f) const {
    f("name", name);
    f("type", type, "One of the source types").Required();
    f("priority", priority, "Of the override sources, the highest acts").Range(-10000, 10000);
    f("mode", mode, "Additive sources sum with walking; an override replaces it");
    f("apply", apply, "What happens if the agent already has a source of this name");
    f("duration", duration, "Seconds; negative for a force that lasts until it is removed")
        .Range(-kMaxSourceSeconds, kMaxSourceSeconds);
    f("start_time", start_time, "Seconds of the path to skip").Range(0_fx, kMaxSourceSeconds);
    f("ignore_z", ignore_z, "Leaves vertical motion to gravity");
    f("finish", finish, "What becomes of the velocity at the end");
    f("finish_velocity", finish_velocity, "set: m/s ahead, right and up")
        .Range(-kMaxSpeed, kMaxSpeed);
    f("finish_speed", finish_speed, "clamp: the most m/s, level and upward").Range(0_fx, kMaxSpeed);
    f("", rotation);
    f("time_curve", time_curve, "Progress by elapsed fraction").Range(0, 64);

    f("velocity", velocity, "constant_force: m/s ahead, right and up").Range(-kMaxSpeed, kMaxSpeed);
    f("strength_curve", strength_curve, "Forces: a factor by elapsed fraction").Range(0, 64);
    f("strength", strength, "radial_force: m/s outwards; negative pulls")
        .Range(-kMaxSpeed, kMaxSpeed);
    f("radius", radius, "radial_force: metres within which it acts").Range(0.01_fx, 1000_fx);
    f("distance_curve", distance_curve, "radial_force: a factor by share of the radius")
        .Range(0, 64);
    f("flat", flat, "radial_force: ignores height");
    f("direction", direction, "radial_force: a fixed direction east, north and up")
        .Range(-1_fx, 1_fx);

    f("distance", distance,
      "Puts the target this many metres towards the aim; 0 puts it on the aim")
        .Range(0_fx, 1000_fx);
    f("stop_short", stop_short, "Metres to stop before the aim").Range(0_fx, 100_fx);
    f("offset", offset, "Added to the straight line, by progress").Range(0, 64);
    f("restrict_speed", restrict_speed, "After being blocked, goes no faster than the path");
    f("height", height, "jump, parabola: metres at the top").Range(0_fx, 200_fx);
    f("height_curve", height_curve, "jump, parabola: share of `height` by progress").Range(0, 64);
    f("until_landing", until_landing, "jump: goes on past its duration until the ground");
    f("segments", segments, "parabola: straight pieces; 0 for a smooth arc").Range(0, 256);
    f("legs", legs, "path, animation_warped: the points to reach").Range(0, 16);

    f("clip", clip, "Animations: the clip whose root motion is used");
    f("clip_start", clip_start, "Animations: seconds into the clip").Range(0_fx, kMaxClipSeconds);
    f("clip_end", clip_end, "Animations: where to stop; 0 for the end")
        .Range(0_fx, kMaxClipSeconds);
    f("play_rate", play_rate, "Animations: speed").Range(0.1_fx, 10_fx);
    f("live", live, "Animations: follows the agent's yaw or a moving target");
    f("adjust_x", adjust_x, "animation_adjusted: scales the motion ahead");
    f("adjust_y", adjust_y, "animation_adjusted: scales it sideways");
    f("adjust_z", adjust_z, "animation_adjusted: scales it upwards");
  }
};

}  // namespace phalanx
