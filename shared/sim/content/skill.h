#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "sim/content/buff.h"
#include "sim/content/clip.h"
#include "sim/content/root_motion.h"
#include "sim/content/tree.h"
#include "state/handles.h"

namespace phalanx {

enum class Moment : uint8_t { kStart, kHit, kRelease, kSourceEnd };
constexpr std::string_view NamesOf(Moment /*unused*/) { return "start hit release source_end"; }

enum class Recipient : uint8_t { kTarget, kSelf, kAroundTarget, kAroundSelf };
constexpr std::string_view NamesOf(Recipient /*unused*/) {
  return "target self around_target around_self";
}

enum class Side : uint8_t { kEnemies, kAllies, kAll };
constexpr std::string_view NamesOf(Side /*unused*/) { return "enemies allies all"; }

enum class AreaShape : uint8_t { kCircle, kCone, kLine };
constexpr std::string_view NamesOf(AreaShape /*unused*/) { return "circle cone line"; }

struct ProjectileDef;

// One thing that a skill or a projectile does.
struct Effect {
  static constexpr std::string_view kTable = "effects";

  Text name;
  Moment on = Moment::kHit;
  Recipient to = Recipient::kTarget;
  Fixed radius;
  Side affects = Side::kEnemies;
  Fixed beyond;
  Fixed damage;
  Fixed heal;
  Attribute attribute = Attribute::kStrength;
  Fixed charge;
  Ref<BuffDef> buff;
  Ref<ProjectileDef> projectile;
  Ref<SourceDef> source;
  Ref<Effect> overrun;
  AreaShape shape = AreaShape::kCircle;
  Fixed angle = 90_fx;
  Fixed width = 1_fx;
  Ref<SourceDef> ends;

  void Describe(auto& f) const {
    f("name", name);
    f("on", on,
      "The start of the skill, a notify of its montage, or the end of its caster's source");
    f("to", to, "Who receives it");
    f("radius", radius, "Metres, for the two kinds of area").Range(0_fx, 200_fx);
    f("affects", affects, "Who in an area receives it");
    f("beyond", beyond, "Happens only if the aim is at least this many metres away")
        .Range(0_fx, 500_fx);
    f("damage", damage, "Before attributes and armour").Range(0_fx, 10000_fx);
    f("heal", heal, "Health given back").Range(0_fx, 10000_fx);
    f("attribute", attribute, "Each point of it adds 1% to the damage and the healing");
    f("charge", charge, "The share of damage added by starting the skill at top speed")
        .Range(0_fx, 10_fx);
    f("buff", buff, "A buff to apply");
    f("projectile", projectile, "A projectile to launch at the aim");
    f("source", source, "A root-motion source to apply");
    f("overrun", overrun, "A further effect of a charge that strikes a flank or a back").Since(2);
    f("shape", shape, "Of an area. A cone or a line starts at the centre and is `radius` long")
        .Since(2);
    f("angle", angle, "Degrees from one edge of a cone to the other").Range(1_fx, 360_fx).Since(2);
    f("width", width, "Metres from one edge of a line to the other").Range(0.1_fx, 200_fx).Since(2);
    f("ends", ends, "Ends its recipient's root-motion sources of this name").Since(2);
  }
};

enum class Aim : uint8_t { kEnemy, kAlly, kPoint, kSelf };
constexpr std::string_view NamesOf(Aim /*unused*/) { return "enemy ally point self"; }

using Effects = std::array<Ref<Effect>, 4>;

struct ProjectileDef {
  static constexpr std::string_view kTable = "projectiles";

  Text name;
  Fixed speed = 25_fx;
  Fixed spread;
  Fixed radius = 0.2_fx;
  Effects effects;

  void Describe(auto& f) const {
    f("name", name);
    f("speed", speed, "m/s over the ground; a slower one flies higher").Range(2_fx, kMaxSpeed);
    f("spread", spread, "The most that it misses by, as a share of the distance").Range(0_fx, 1_fx);
    f("radius", radius, "Metres from an enemy's edge within which it hits").Range(0_fx, 10_fx);
    f("effects", effects, "What it does where it lands; its target is whoever it hit");
  }
};

struct Skill {
  static constexpr std::string_view kTable = "skills";

  Text name;
  Aim aim = Aim::kEnemy;
  Fixed range = 1_fx;
  Fixed cost;
  Fixed cooldown;
  Category montage = Category::kAttack;
  uint8_t slot = 0;
  Fixed play_rate = 1_fx;
  bool interruptible = false;
  bool mobile = false;
  Effects effects;
  Ref<Tree> tree;
  Fixed height_reach;
  Fixed least_range;
  Ref<Skill> next;
  Fixed window = 0.5_fx;
  uint16_t loops = 1;

  void Describe(auto& f) const {
    f("name", name);
    f("aim", aim, "What it is used on");
    f("range", range, "Metres between the two bodies' edges, or to the point").Range(0_fx, 500_fx);
    f("cost", cost, "Resource spent at the start").Range(0_fx, 10000_fx);
    f("cooldown", cooldown, "Seconds from one start to the next").Range(0_fx, 500_fx);
    f("montage", montage, "The category that it plays");
    f("slot", slot, "Which of that category's slots, from 1; 0 picks at random")
        .Range(0, kSlotsPerCategory);
    f("play_rate", play_rate, "The montage's speed").Range(0.1_fx, 10_fx);
    f("interruptible", interruptible, "Whether being hit cancels it");
    f("mobile", mobile, "Whether the agent can walk meanwhile");
    f("effects", effects, "Up to four effects");
    f("tree", tree, "The tree that decides when auto-battle uses it");
    f("height_reach", height_reach, "Metres of range gained for each metre above the target")
        .Range(0_fx, 5_fx)
        .Since(2);
    f("least_range", least_range, "Metres between centres within which it cannot be used")
        .Range(0_fx, 500_fx)
        .Since(2);
    f("next", next, "The next step of a combo, which takes its skill slot for a time").Since(2);
    f("window", window, "Seconds that `next` waits, once the montage and the cooldown are over")
        .Range(0_fx, 500_fx)
        .Since(2);
    f("loops", loops, "How often its montage plays; the notifies of each pass have their effects")
        .Range(1, 1000)
        .Since(2);
  }
};

}  // namespace phalanx
