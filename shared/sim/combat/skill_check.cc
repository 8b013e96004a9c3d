#include "sim/combat/skill_check.h"

#include <algorithm>

#include "sim/animation/animation_sets.h"
#include "sim/combat/combos.h"
#include "sim/combat/skills.h"
#include "sim/core/pack_check.h"

namespace phalanx {
namespace {

void CheckSourceEnds(PackCheck& check, const Unit& unit, const Skill& skill) {
  const Pack& pack = check.pack;
  const Ref<SourceDef> awaited = OwnSourceOf(pack, skill);
  const auto has_another_giver = [&] {
    bool found = false;
    ForEachSkillOf(pack, unit, [&](Ref<Skill> other) {
      found |= &pack.skills[other] != &skill && OwnSourceOf(pack, pack.skills[other]) == awaited;
    });
    return found;
  };
  for (const Ref<Effect> ref : skill.effects) {
    if (!ref || pack.effects[ref].on != Moment::kSourceEnd) continue;
    const Effect& effect = pack.effects[ref];
    const auto require = [&](bool holds, const char* cause) {
      check.Require(
          holds, pack.units, unit, "skills",
          "has '" + std::string(pack.Read(skill.name)) + "', whose `source_end` effect " + cause);
      return holds;
    };
    if (!require(bool{awaited}, "needs another that gives `self` a source")) return;
    require(effect.to != Recipient::kTarget, "has no `target` to go to");
    require(effect.source != awaited, "would start the same source again for ever");
    require(!has_another_giver(), "waits for a source that another of its skills gives too");
  }
}

// A skill whose montage lacks a notify would silently do nothing.
void CheckNotifies(PackCheck& check, const Unit& unit, const Skill& skill) {
  const Pack& pack = check.pack;
  const auto slots = pack.animation_slots[pack.animations[unit.animations]
                                              .slots[static_cast<size_t>(skill.montage)]];
  const std::string has = "has '" + std::string(pack.Read(skill.name)) + "', ";
  check.Require(slots.empty() || skill.slot <= slots.size(), pack.units, unit, "skills",
                has + "whose `slot` its animation set lacks");
  for (size_t i = 0; i < slots.size(); ++i) {
    if (skill.slot != 0 && skill.slot != i + 1) continue;
    const std::vector<AnimationSets::TimedNotify> cues = ResolveSlot(pack, slots[i]).cues;
    for (const Ref<Effect> effect : skill.effects) {
      const Moment on = effect ? pack.effects[effect].on : Moment::kStart;
      if (on != Moment::kHit && on != Moment::kRelease) continue;
      const NotifyKind kind = on == Moment::kHit ? NotifyKind::kHit : NotifyKind::kRelease;
      check.Require(std::any_of(cues.begin(), cues.end(),
                                [kind](const auto& cue) { return cue.kind == kind; }),
                    pack.units, unit, "skills",
                    has + "which waits for a " + std::string(NameOf(kind)) +
                        " notify that the clip '" +
                        std::string(pack.Read(pack.clips[slots[i].clip].name)) + "' does not have");
    }
  }
}

}  // namespace

void CheckSkills(PackCheck& check) {
  const Pack& pack = check.pack;
  for (const Skill& skill : pack.skills) {
    check.Require(skill.montage == Category::kAttack || skill.montage == Category::kOther,
                  pack.skills, skill, "montage", "must be attack or other");
    if (skill.aim != Aim::kPoint && skill.aim != Aim::kSelf) continue;
    for (const Ref<Effect> ref : skill.effects) {
      if (!ref) continue;
      const Effect& effect = pack.effects[ref];
      const bool gives = effect.damage != 0_fx || effect.heal != 0_fx || effect.buff ||
                         effect.source || effect.ends;
      check.Require(!gives || effect.to != Recipient::kTarget, pack.skills, skill, "effects",
                    "has '" + std::string(pack.Read(effect.name)) +
                        "', which goes to a `target` that this `aim` never has");
    }
  }
  if (FindComboLoop(pack)) return;  // The combos' own check reports it.
  for (const Unit& unit : pack.units) {
    check.Require(!unit.dash || std::count(unit.skills.begin(), unit.skills.end(), unit.dash) > 0,
                  pack.units, unit, "dash", "must be one of the unit's `skills`");
    ForEachSkillOf(pack, unit, [&](Ref<Skill> skill) {
      CheckNotifies(check, unit, pack.skills[skill]);
      CheckSourceEnds(check, unit, pack.skills[skill]);
    });
  }
}

}  // namespace phalanx
