#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "math/tick.h"
#include "sim/content/root_motion.h"
#include "sim/core/source_type.h"

namespace phalanx {

struct Pack;
struct PackCheck;
class Terrain;

enum class SourcePhase : uint8_t {
  kQueued,    // Behind another of its name.
  kStarting,  // Its path is laid out from wherever the agent is on its first tick.
  kRunning,
  kAdded,  // These two do not outlast a tick.
  kEnded,
};
constexpr std::string_view NamesOf(SourcePhase /*unused*/) {
  return "queued starting running added ended";
}

/// A root-motion source on an agent. Its id is (agent, def, applied, ordinal), which a client
/// derives as the server does. Times are in 65536ths of a tick, and its position is a function of
/// the time and not a sum of steps, so rounding does not build up.
struct Source {
  uint32_t agent = 0;
  Tick applied;
  int64_t elapsed = 0;
  int64_t duration = 1;  /// In 65536ths of a tick.
  AgentId target;
  Vec3 aim;      /// Where `target` last was, or the point that was aimed at.
  Vec3 start;    /// Where its agent was when it began.
  Vec3 span;     /// From the start to where the path was first laid to end.
  Vec2 heading;  /// The unit vector that is ahead.
  Vec3 drift;    // How far the path has been moved since.
  Vec3 pending;  // How much further it must move, over the time left, to meet its target.
  Ref<SourceDef> def;
  int16_t priority = 0;
  Angle first_yaw;  // At the start of the present leg.
  uint8_t leg = 0;
  uint8_t ordinal = 0;
  SourcePhase phase = SourcePhase::kAdded;
  bool away = false;  // It heads away from its aim, as a knock-back does.
  std::array<uint8_t, 6> spare{};

  void Describe(auto& f) const {
    constexpr int64_t kLongest = int64_t{1} << 46;
    f("agent", agent);
    f("applied", applied);
    f("elapsed", elapsed).Range(0, kLongest);
    f("duration", duration).Range(1, kLongest);
    f("target", target);
    f("aim", aim);
    f("start", start);
    f("span", span);
    f("heading", heading);
    f("drift", drift);
    f("pending", pending);
    f("def", def).Required();
    f("priority", priority);
    f("first_yaw", first_yaw);
    f("leg", leg);
    f("ordinal", ordinal);
    f("phase", phase).Range(0, 2);
    f("away", away);
    f("spare", spare).Range(0, 0);
  }
};

// A place in the world for one leg or window of a source, in place of its definition's. It waits
// for the agent's next source of that name, and ends with it.
struct SourcePoint {
  uint32_t agent = 0;
  Tick applied;  // With `ordinal`, of the source that has taken it.
  Vec3 at;
  Ref<SourceDef> def;
  Angle facing;
  uint8_t leg = 0;
  uint8_t ordinal = 0;
  bool has_facing = false;
  bool taken = false;

  bool BelongsTo(const Source& source) const {
    return taken && def == source.def && applied == source.applied && ordinal == source.ordinal;
  }

  void Describe(auto& f) const {
    f("agent", agent);
    f("applied", applied);
    f("at", at).Range(0_fx, kMaxMapSize);
    f("def", def).Required();
    f("facing", facing);
    f("leg", leg);
    f("ordinal", ordinal);
    f("has_facing", has_facing);
    f("taken", taken);
  }
};

/// What a source's type is given to work from.
struct SourceView {
  const Pack& pack;                     /// The content.
  const SourceDef& def;                 /// Its row of the table of sources.
  const Source& source;                 /// Its own state.
  std::span<const SourcePoint> points;  // Its agent's.

  /// The elapsed fraction at a time, after the time curve.
  Fixed Progress(int64_t time) const;

  /// Where a leg ends, from the start.
  Vec3 EndOf(const SourceLeg& leg) const;
  // The facing that was given for a leg's end.
  std::optional<Angle> FacingOf(const SourceLeg& leg) const;
};

// A stretch of a source's time with a turn of its own.
struct SourceStretch {
  uint8_t leg = 0;
  int64_t from = 0;
  int64_t to = 0;
  const SourceRotation* rotation = nullptr;  // None between windows.
  Vec2 towards;                              // What "face_target" faces along.
  Angle base_yaw;                            // What "yaw" is measured from.
  std::optional<Angle> facing;               // It replaces the rotation's mode.
};

// One tick of one source.
struct SourceStep {
  Vec3 move;
  Vec3 velocity;  // m/s, over the part of the tick that it lasted.
  Angle yaw;
  bool owns_z = false;
  bool last = false;
};

// Lays a source's path out from an agent's place.
void BeginSource(const Pack& pack, const SourceType& type, const Terrain& terrain, Vec3 position,
                 Angle yaw, Source& source, std::span<const SourcePoint> points = {});

// Ages a running source by a tick, and says what it asks of an agent.
SourceStep AdvanceSource(const Pack& pack, const SourceType& type, Vec3 position, Angle yaw,
                         Source& source, std::span<const SourcePoint> points = {});

// Moves the aim. The path bends to meet it over the time that is left, so there is no jump.
void Retarget(Source& source, Vec3 aim);

// The same for any type: a force or a plain clip turns towards the aim from `position`, and a
// source with a `distance` keeps it.
void Redirect(const SourceDef& def, const SourceType& type, Vec3 position, Vec3 aim,
              Source& source);

// Changes the whole duration and keeps the elapsed fraction, so there is no jump.
void Retime(Source& source, TickRate rate, Fixed seconds);

}  // namespace phalanx
