#pragma once

#include <cstdint>
#include <string_view>

#include "sim/content/clip.h"
#include "sim/content/root_motion.h"
#include "sim/content/script.h"

namespace phalanx {

constexpr Fixed kMaxTimelineSeconds = 3600_fx;

// Every clip of a timeline starts with its time.
inline void DescribeStart(auto& f, const Fixed& at) {
  f("at", at, "Seconds into the timeline").Range(0_fx, kMaxTimelineSeconds).Required();
}

// Keys are joined by a smooth path, up to a cut.
struct CameraKey {
  static constexpr std::string_view kTable = "timeline_camera";

  Fixed at;
  Vec3 from;
  Vec3 look;
  Fixed fov = 50_fx;
  bool cut = false;

  void Describe(auto& f) const {
    DescribeStart(f, at);
    f("from", from, "Where the camera is").Range(-kMaxMapSize / 8, kMaxMapSize).Required();
    f("look", look, "The point that it faces").Range(-kMaxMapSize / 8, kMaxMapSize).Required();
    f("fov", fov, "Degrees from the top of the picture to the bottom").Range(1_fx, 170_fx);
    f("cut", cut, "Jumps here, and starts a new path");
  }
};

struct ActorAnimation {
  static constexpr std::string_view kTable = "timeline_animation";

  Fixed at;
  Ref<Group> group;
  Category category = Category::kOther;
  Fixed rate = 1_fx;
  Ref<Clip> clip;
  Fixed loop;

  void Describe(auto& f) const {
    DescribeStart(f, at);
    f("group", group, "The actors").Required();
    f("category", category, "Each plays one of its own clips of this kind");
    f("rate", rate, "The speed of the clip").Range(0.1_fx, 4_fx);
    f("clip", clip, "The clip that each plays, in place of a category").Since(2);
    f("loop", loop, "Seconds for which it repeats; 0 plays it once")
        .Range(0_fx, kMaxTimelineSeconds)
        .Since(2);
  }
};

// A character that only clients draw, for one stretch of a timeline. The battle knows nothing of
// it.
struct TimelineActor {
  static constexpr std::string_view kTable = "timeline_actor";

  Fixed at;
  Fixed seconds = 1_fx;
  Ref<Unit> unit;
  Ref<Team> team;
  Vec2 position;
  Fixed height;
  Angle facing;
  Vec2 walk;
  Ref<Clip> clip;
  bool loop = true;

  void Describe(auto& f) const {
    DescribeStart(f, at);
    f("seconds", seconds, "How long it shows").Range(0.01_fx, kMaxTimelineSeconds).Required();
    f("unit", unit, "Whose figure it has").Required();
    f("team", team, "Whose colour it has").Required();
    f("position", position, "Where it starts").Range(0_fx, kMaxMapSize).Required();
    f("height", height, "Metres above the ground, as on a wall").Range(0_fx, 1000_fx);
    f("facing", facing, "Degrees anticlockwise from east; one who walks faces that way instead");
    f("walk", walk, "Metres east and north that it covers, at an even speed")
        .Range(-1000_fx, 1000_fx);
    f("clip", clip, "One of its unit's clips; by default its first idle or move clip");
    f("loop", loop, "Whether the clip repeats, or holds its last frame");
  }
};

struct HiddenTeam {
  static constexpr std::string_view kTable = "timeline_hidden_teams";

  Ref<Team> team;

  void Describe(auto& f) const { f("team", team, "A team").Required(); }
};

struct HiddenGroup {
  static constexpr std::string_view kTable = "timeline_hidden_groups";

  Ref<Group> group;

  void Describe(auto& f) const { f("group", group, "A group").Required(); }
};

struct HiddenPanel {
  static constexpr std::string_view kTable = "timeline_hidden_panels";

  Text panel;

  void Describe(auto& f) const { f("panel", panel, "What the client calls it").Required(); }
};

struct ActorMovement {
  static constexpr std::string_view kTable = "timeline_movement";

  Fixed at;
  Ref<Group> group;
  Vec2 to;
  Ref<SourceDef> source;

  void Describe(auto& f) const {
    DescribeStart(f, at);
    f("group", group, "The actors").Required();
    f("to", to, "Where they march, or what the source aims at").Range(0_fx, kMaxMapSize).Required();
    f("source", source, "A root-motion source that carries them, in place of a march");
  }
};

struct EffectClip {
  static constexpr std::string_view kTable = "timeline_effect";

  Fixed at;
  Fixed seconds = 1_fx;
  Text kind;
  Vec3 position;
  Fixed radius = 1_fx;

  void Describe(auto& f) const {
    DescribeStart(f, at);
    f("seconds", seconds, "How long it lasts").Range(0.01_fx, kMaxTimelineSeconds);
    f("kind", kind, "What the client calls it, such as fire, smoke or dust").Required();
    f("position", position, "Its centre").Range(0_fx, kMaxMapSize).Required();
    f("radius", radius, "Metres").Range(0_fx, 1000_fx);
  }
};

// Each amount moves evenly from key to key.
struct WeatherKey {
  static constexpr std::string_view kTable = "timeline_weather";

  Fixed at;
  Fixed rain;
  Fixed snow;
  Fixed mist;
  Fixed darkness;
  Vec2 wind;

  void Describe(auto& f) const {
    DescribeStart(f, at);
    f("rain", rain, "How much").Range(0_fx, 1_fx);
    f("snow", snow, "How much").Range(0_fx, 1_fx);
    f("mist", mist, "How much").Range(0_fx, 1_fx);
    f("darkness", darkness, "0 at noon and 1 at night").Range(0_fx, 1_fx);
    f("wind", wind, "m/s east and north").Range(-100_fx, 100_fx);
  }
};

struct Subtitle {
  static constexpr std::string_view kTable = "timeline_subtitle";

  Fixed at;
  Fixed seconds = 3_fx;
  Text key;
  Text text;

  void Describe(auto& f) const {
    DescribeStart(f, at);
    f("seconds", seconds, "How long it shows").Range(0.01_fx, kMaxTimelineSeconds);
    f("key", key, "A key of the language tables");
    f("text", text, "The words themselves, in place of a key");
  }
};

struct FadeKey {
  static constexpr std::string_view kTable = "timeline_fade";

  Fixed at;
  Fixed opacity;
  Vec3 colour;

  void Describe(auto& f) const {
    DescribeStart(f, at);
    f("opacity", opacity, "How far the colour hides the picture").Range(0_fx, 1_fx).Required();
    f("colour", colour, "Red, green and blue").Range(0_fx, 1_fx);
  }
};

struct Signal {
  static constexpr std::string_view kTable = "signals";

  Text label;

  void Describe(auto& f) const { f("label", label); }
};

struct SignalClip {
  static constexpr std::string_view kTable = "timeline_signal";

  Fixed at;
  Ref<Signal> signal;

  void Describe(auto& f) const {
    DescribeStart(f, at);
    f("signal", signal, "Any name; it starts the script's `on signal` blocks").Required();
  }
};

enum class CueKind : uint8_t { kSound, kVideo, kAnimation };
constexpr std::string_view NamesOf(CueKind /*unused*/) { return "sound video animation"; }

struct CueClip {
  static constexpr std::string_view kTable = "timeline_cue";

  Fixed at;
  Fixed seconds = 1_fx;
  CueKind kind = CueKind::kSound;
  Text asset;

  void Describe(auto& f) const {
    DescribeStart(f, at);
    f("seconds", seconds, "How long it lasts").Range(0.01_fx, kMaxTimelineSeconds);
    f("kind", kind, "What the engine plays");
    f("asset", asset, "What the engine calls it").Required();
  }
};

enum class Wrap : uint8_t { kHold, kLoop, kNone };
constexpr std::string_view NamesOf(Wrap /*unused*/) { return "hold loop none"; }

struct Timeline {
  static constexpr std::string_view kTable = "timelines";
  static constexpr uint32_t kMostClips = 4096;  // On one track.

  Text label;
  Fixed seconds;
  Wrap wrap = Wrap::kHold;
  Ref<Timeline> next;
  bool skippable = true;
  Slice<CameraKey> camera;
  Slice<ActorAnimation> animation;
  Slice<ActorMovement> movement;
  Slice<EffectClip> effect;
  Slice<WeatherKey> weather;
  Slice<Subtitle> subtitle;
  Slice<FadeKey> fade;
  Slice<SignalClip> signal;
  Slice<CueClip> cue;
  Slice<TimelineActor> actor;
  Slice<HiddenTeam> hide_teams;
  Slice<HiddenGroup> hide_groups;
  Slice<HiddenPanel> hide_panels;
  bool preload = false;

  void Describe(auto& f) const {
    f("label", label).Internal();
    f("seconds", seconds, "Its length").Range(0.1_fx, kMaxTimelineSeconds).Required();
    f("wrap", wrap, "At the end it keeps its last frame, starts again, or lets go");
    f("next", next, "The timeline that takes over at its end");
    f("skippable", skippable, "Whether players may skip it");
    f("camera", camera, "Cuts and dolly paths").Range(0, kMostClips);
    f("animation", animation, "What actors play").Range(0, kMostClips).Secret();
    f("movement", movement, "Where actors go").Range(0, kMostClips).Secret();
    f("effect", effect, "Things to draw in the world").Range(0, kMostClips);
    f("weather", weather, "Keys of the weather").Range(0, kMostClips);
    f("subtitle", subtitle, "Lines of speech").Range(0, kMostClips);
    f("fade", fade, "Keys of a colour over the picture").Range(0, kMostClips);
    f("signal", signal, "Moments that the script hears of").Range(0, kMostClips).Secret();
    f("cue", cue, "Sounds, videos and 2D animations").Range(0, kMostClips);
    f("actor", actor, "Characters that only clients draw").Range(0, kMostClips).Since(2);
    f("hide_teams", hide_teams, "Teams that are not drawn while it has the camera")
        .Range(0, kMaxTeams)
        .Since(2);
    f("hide_groups", hide_groups, "The same for groups").Range(0, kMostClips).Secret().Since(2);
    f("hide_panels", hide_panels, "The same for the client's panels").Range(0, 64).Since(2);
    f("preload", preload, "Whether clients load its assets from the moment that they join")
        .Since(2);
  }
};

struct TimelineTables {
  Column<Timeline> all;
  Column<CameraKey> camera;
  Column<ActorAnimation> animation;
  Column<ActorMovement> movement;
  Column<EffectClip> effect;
  Column<WeatherKey> weather;
  Column<Subtitle> subtitle;
  Column<FadeKey> fade;
  Column<SignalClip> signal;
  Column<CueClip> cue;
  Column<Signal> signals;
  Column<TimelineActor> actor;
  Column<HiddenTeam> hidden_teams;
  Column<HiddenGroup> hidden_groups;
  Column<HiddenPanel> hidden_panels;
};

}  // namespace phalanx
