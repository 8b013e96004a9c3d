#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "math/fixed.h"
#include "state/handles.h"

namespace phalanx {

struct Unit;

enum class Attribute : uint8_t { kStrength, kAgility, kVitality, kIntellect, kDexterity, kLuck };
constexpr std::string_view NamesOf(Attribute /*unused*/) {
  return "strength agility vitality intellect dexterity luck";
}

struct Attributes {
  std::array<Fixed, 6> points;

  Fixed operator[](Attribute attribute) const { return points[static_cast<size_t>(attribute)]; }

  void Describe(auto& f) const {
    const auto add = [&](std::string_view name, size_t index, std::string_view doc) {
      f(name, points[index], doc).Range(-100_fx, 1000_fx);
    };
    add("strength", 0, "A point adds 1% to the effects that name it");
    add("agility", 1, "A point dodges 0.5% of the blows aimed at it alone");
    add("vitality", 2, "A point counts as one of armour");
    add("intellect", 3, "A point adds 1% to the effects that name it");
    add("dexterity", 4, "The same; 100 also halves a projectile's spread");
    add("luck", 5, "A point makes 1% of its blows critical");
  }
};

enum class Element : uint8_t { kIce, kFire, kPoison, kNone };
constexpr std::string_view NamesOf(Element /*unused*/) { return "ice fire poison none"; }

enum class Stacking : uint8_t { kRefresh, kStack, kExtend, kIgnore };
constexpr std::string_view NamesOf(Stacking /*unused*/) { return "refresh stack extend ignore"; }

struct BuffDef {
  static constexpr std::string_view kTable = "buffs";

  Text name;
  Fixed duration = 5_fx;
  Fixed period = 1_fx;
  Stacking stacking = Stacking::kRefresh;
  uint8_t max_stacks = 5;
  Fixed damage;
  Fixed heal;
  Fixed drain;
  int8_t haste = 0;
  Attributes attributes;
  Element element = Element::kNone;
  bool invulnerable = false;
  bool no_collision = false;
  bool rooted = false;
  bool translucent = false;
  bool attach = false;
  Fixed lend;
  Ref<Unit> becomes;
  bool suspends_matching = false;

  void Describe(auto& f) const {
    f("name", name);
    f("duration", duration, "Seconds").Range(0.01_fx, 30000_fx);
    f("period", period, "Seconds between doses of its damage and healing").Range(0.01_fx, 3600_fx);
    f("stacking", stacking,
      "What a second application does: restart it, restart it with one more stack, add to its "
      "time, or nothing");
    f("max_stacks", max_stacks, "Stacks multiply its damage, healing, haste and attributes")
        .Range(1, 20);
    f("damage", damage, "A dose; armour does not lessen it").Range(0_fx, 1000_fx);
    f("heal", heal, "A dose").Range(0_fx, 1000_fx);
    f("drain", drain, "Resource spent a second; it ends when there is none").Range(0_fx, 1000_fx);
    f("haste", haste, "Percent added to walking speed").Range(-100, 100);
    f("", attributes);
    f("element", element, "The render input that it drives");
    f("invulnerable", invulnerable, "Takes no damage");
    f("no_collision", no_collision, "Touches nobody and cannot be targeted");
    f("rooted", rooted, "Ignores movement input");
    f("translucent", translucent, "Is drawn see-through");
    f("attach", attach, "Ties its bearer to the skill's target, and ends if that host dies");
    f("lend", lend, "attach: the share of its unit's attributes that the host gains")
        .Range(0_fx, 1_fx);
    f("becomes", becomes, "The unit that its bearer is meanwhile");
    f("suspends_matching", suspends_matching, "Motion matching plays on, and does not search")
        .Since(2);
  }
};

}  // namespace phalanx
