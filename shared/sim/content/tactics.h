#pragma once

#include <cstdint>
#include <string_view>

#include "math/fixed.h"

namespace phalanx {

// The scenario's settings for direction, fatigue, stances and morale. Rules 1 has none of them.
struct TacticsSettings {
  Fixed flank_damage = 1.5_fx;
  Fixed rear_damage = 2_fx;
  Fixed high_ground = 1_fx;
  Fixed wheel_rate = 4_fx;
  Fixed cooldown_jitter = 0.15_fx;
  Fixed first_blow_delay = 0.5_fx;

  Fixed running_effort = 0.3_fx;
  Fixed press_effort = 0.5_fx;
  Fixed tired_speed = 0.75_fx;
  Fixed tired_damage = 0.6_fx;

  Fixed guard_leash = 25_fx;
  Fixed answer_leash = 60_fx;

  Fixed loss_shock = 155_fx;
  Fixed charge_shock = 40_fx;
  Fixed hero_shock = 12_fx;
  Fixed flanked_drain = 2_fx;
  Fixed under_fire_drain = 0.4_fx;
  Fixed tired_drain = 0.6_fx;
  Fixed panic_drain = 1_fx;
  Fixed support_gain = 0.15_fx;
  Fixed pursuit_gain = 0.8_fx;
  Fixed morale_recovery = 2.5_fx;
  Fixed rout_morale = 20_fx;
  Fixed rally_morale = 50_fx;
  uint8_t rallies = 1;
  Fixed break_share = 0.25_fx;

  void Describe(auto& f) const {
    const auto add = [&](std::string_view name, const Fixed& value, Fixed most,
                         std::string_view doc) { f(name, value, doc).Range(0_fx, most).Since(2); };
    add("flank_damage", flank_damage, 10_fx, "Multiplies a blow from a flank");
    add("rear_damage", rear_damage, 10_fx, "Multiplies a blow from behind, or on one who routs");
    add("high_ground", high_ground, 2_fx,
        "The share that a blow gains for each unit of downhill gradient, up to a gradient of 0.3");
    add("wheel_rate", wheel_rate, 720_fx, "Degrees a second at which a squad in melee turns");
    add("cooldown_jitter", cooldown_jitter, 0.9_fx, "The share by which a cooldown varies");
    add("first_blow_delay", first_blow_delay, 1_fx,
        "The longest random wait before a fight's first blow, as a share of the cooldown");
    add("running_effort", running_effort, 10_fx, "How fast marching tires, where fighting is 1");
    add("press_effort", press_effort, 10_fx,
        "The same, for an attack that is held up at a gap by a melee");
    f("tired_speed", tired_speed, "Multiplies an exhausted squad's speed")
        .Range(0.1_fx, 1_fx)
        .Since(2);
    add("tired_damage", tired_damage, 1_fx, "Multiplies an exhausted squad's blows");
    add("guard_leash", guard_leash, 1000_fx,
        "Metres from its post that a defensive squad follows one who has not hurt it");
    add("answer_leash", answer_leash, 1000_fx, "The same, for one who has");
    add("loss_shock", loss_shock, 1000_fx, "Morale that losing every member would cost");
    add("charge_shock", charge_shock, 1000_fx,
        "Morale that a charge on every member's front costs; a flank doubles it, the rear trebles");
    add("hero_shock", hero_shock, 100_fx, "Morale that a hero's death costs its slot's squads");
    add("flanked_drain", flanked_drain, 100_fx,
        "Morale lost a second while struck in a flank; twice that from behind");
    add("under_fire_drain", under_fire_drain, 100_fx,
        "Morale lost a second, shot at with no reply");
    add("tired_drain", tired_drain, 100_fx,
        "Morale lost a second, exhausted in melee, or held up so on a side that is not winning");
    add("panic_drain", panic_drain, 100_fx,
        "Morale lost a second, while as many friends rout nearby");
    add("support_gain", support_gain, 100_fx, "Morale gained a second, with friends beside it");
    add("pursuit_gain", pursuit_gain, 100_fx, "Morale gained a second, while enemies rout nearby");
    add("morale_recovery", morale_recovery, 100_fx, "Morale gained a second, out of the fight");
    add("rout_morale", rout_morale, 100_fx,
        "A squad routs below this; with 0, only if its army breaks");
    add("rally_morale", rally_morale, 100_fx, "A routing squad that is safe rallies at this");
    f("rallies", rallies, "How often a squad may rally").Range(0, 100).Since(2);
    add("break_share", break_share, 1_fx,
        "An army breaks when less than this share of its peak strength stands; 0 for never");
  }
};

}  // namespace phalanx
