// The script commands that direct a scene: chosen clips, portraits, markers and coming timelines.

#include "sim/agents/bodies.h"
#include "sim/animation/animation_sets.h"
#include "sim/nav/terrain.h"
#include "sim/script/commands/standard_commands.h"
#include "sim/script/markers.h"
#include "sim/script/timelines.h"

namespace phalanx {
namespace {

void ScriptAnimate(ScriptCall& call, Troops& troops) {
  const Ref<Clip> clip = call.RowOf<Clip>(1);
  if (troops.Animate({.rate = Max(call.Number(3, 1_fx), 0.1_fx), .loop = call.Flag(2)}, clip) > 0)
    return;
  bool has_anyone = false;
  troops.ForEach([&](uint32_t /*row*/) { has_anyone = true; });
  if (!has_anyone) return;
  call.Report(ScriptReport::Kind::kWarning,
              "animate: none of them has '" +
                  std::string(call.pack.Read(call.pack.clips[clip].name)) +
                  "' in its animation set's `other`, `attack`, `hit` or `appear`");
}

void ScriptStopAnimating(ScriptCall& /*call*/, Troops& troops) {
  troops.StopAnimating([](const Montage& /*montage*/, Ref<Clip> /*clip*/) { return true; });
}

// A figure has only the clips of its unit's animation set, so with any other the portrait idles.
Ref<Clip> PortraitClip(ScriptCall& call) {
  const Ref<Clip> clip = call.RowOf<Clip>(5);
  const auto& slots = call.state.Get<AnimationSets>().Of(call.RowOf<Unit>(0)).slots;
  if (!clip || std::ranges::count(slots, clip, &AnimationSets::Slot::clip) > 0) return clip;
  call.Report(ScriptReport::Kind::kWarning,
              "say: the unit has no '" + std::string(call.pack.Read(call.pack.clips[clip].name)) +
                  "' in its animation set");
  return {};
}

void ScriptSay(ScriptCall& call) {
  if (!ShowMessage(call, 1, call.state.clock().After(call.Number(3, 6_fx)))) return;
  Scripts& scripts = call.state.Get<Scripts>();
  const ScriptMessage& message = scripts.messages.back();
  Ref<Team> team = call.RowOf<Team>(4);
  if (!team) team = message.slot ? call.pack.slots[message.slot].team : message.team;
  scripts.portraits.push_back({.message = message.number,
                               .turn = call.Number(6, 20_fx),
                               .tilt = call.Number(7, 5_fx),
                               .zoom = call.Number(8, 2.5_fx),
                               .unit = call.RowOf<Unit>(0),
                               .team = team ? team : Ref<Team>::At(0),
                               .clip = PortraitClip(call)});
}

// Removes the marker that has the addressee and the id in two arguments, and gives a blank of it.
std::optional<ScriptMarker> RemoveMarker(ScriptCall& call, size_t to, size_t id) {
  const std::optional<Addressee> whose = AddresseeOf(call, to, "a marker");
  if (!whose) return std::nullopt;
  const ScriptMarker blank{
      .id = static_cast<uint32_t>(call.Whole(id)), .team = whose->team, .slot = whose->slot};
  std::erase_if(call.state.Get<Markers>().all, [&](const ScriptMarker& old) {
    return old.id == blank.id && old.team == blank.team && old.slot == blank.slot;
  });
  call.steps = 20;
  return blank;
}

void ScriptMark(ScriptCall& call) {
  std::optional<ScriptMarker> marker = RemoveMarker(call, 1, 3);
  if (!marker) return;
  if (call[0].type == ScriptType::kAgent) {
    marker->agent = {static_cast<uint32_t>(call[0].bits)};
    if (!call.state.Get<Agents>().IsAlive(marker->agent)) return;
    marker->at = call.state.Get<Bodies>().At(marker->agent.index());
  } else {
    const Terrain& terrain = call.state.Get<Terrain>();
    marker->at = WithZ(call.Point(0), terrain.GroundAt(terrain.Confine(call.Point(0))));
  }
  marker->sampled = call.state.clock().now;
  marker->ends = call.Has(2) ? call.state.clock().After(call.Number(2)) : Tick::Never();
  Column<ScriptMarker>& markers = call.state.Get<Markers>().all;
  if (markers.size() >= Markers::kMost) markers.erase(markers.begin());
  markers.push_back(*marker);
}

}  // namespace

void RegisterDirectingCommands(Registry& registry) {
  using enum ScriptType;
  constexpr bool kOptional = ScriptParameter::kOptional;
  constexpr ScriptParameter kWho{"who", kTroops};
  constexpr ScriptParameter kTo{"to", kTroops, kOptional};
  constexpr ScriptParameter kSeconds{"seconds", kNumber, kOptional, 1, 3600};
  constexpr ScriptParameter kId{"id", kNumber, kOptional, 0, 1'000'000};
  static const std::vector<ScriptCommand> commands = {
      {"animate",
       "Each plays a clip of its animation set, once or in a loop",
       {kWho, {"clip", kClip}, {"loop", kBool, kOptional}, {"rate", kNumber, kOptional, 0, 4}},
       kNothing,
       WithTroops<ScriptAnimate>,
       SinceRules(2)},
      {"stop_animating",
       "Ends what `animate` began",
       {kWho},
       kNothing,
       WithTroops<ScriptStopAnimating>,
       SinceRules(2)},
      {"say",
       "Shows a message with a unit's portrait, whose camera `turn`, `tilt` and `zoom` place",
       {{"unit", kUnit},
        {"words", kPhrase},
        kTo,
        kSeconds,
        {"team", kTeam, kOptional},
        {"clip", kClip, kOptional},
        {"turn", kNumber, kOptional, -180, 180},
        {"tilt", kNumber, kOptional, -80, 80},
        {"zoom", kNumber, kOptional, 1, 10}},
       kNothing,
       ScriptSay,
       SinceRules(2)},
      {"mark",
       "Points players at a place, in place of their marker with the same id",
       {{"at", kPoint}, kTo, kSeconds, kId},
       kNothing,
       ScriptMark,
       SinceRules(2)},
      {"mark_agent",
       "The same for an agent, until it dies; the marker shows through fog",
       {{"agent", kAgent}, kTo, kSeconds, kId},
       kNothing,
       ScriptMark,
       SinceRules(2)},
      {"unmark",
       "Removes a marker",
       {kTo, kId},
       kNothing,
       [](ScriptCall& call) { RemoveMarker(call, 0, 1); },
       SinceRules(2)},
      {"prepare",
       "Tells clients that a timeline is coming, so that they load its assets",
       {{"timeline", kTimeline}},
       kNothing,
       [](ScriptCall& call) { PrepareTimeline(call.state, call.RowOf<Timeline>(0)); },
       SinceRules(2)},
  };
  AddScriptCommands(registry, commands);
}

}  // namespace phalanx
