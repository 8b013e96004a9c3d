#pragma once

#include <array>
#include <string_view>

#include "math/fixed.h"
#include "state/handles.h"

namespace phalanx {

enum class MovementClass : uint8_t { kFoot, kHorse };
constexpr std::string_view NamesOf(MovementClass /*unused*/) { return "foot horse"; }

// A kind of ground. A map paints it on cells by its letter or by its colour.
struct TerrainType {
  static constexpr std::string_view kTable = "terrain";
  static constexpr uint32_t kMost = 255;

  Text name;
  Text letter;
  std::array<uint8_t, 3> colour{};
  std::array<Fixed, 2> speed{1_fx, 1_fx};  // By movement class.
  Fixed cover;
  bool conceals = false;

  void Describe(auto& f) const {
    f("name", name);
    f("letter", letter, "What paints it in a map's grid");
    f("colour", colour, "Red, green and blue: what paints it in a PNG, and how it is drawn")
        .Range(0, 255)
        .Required();
    f("foot", speed[0], "Multiplies the speed of units on foot").Range(0.1_fx, 2_fx);
    f("horse", speed[1], "Multiplies the speed of mounted units").Range(0.1_fx, 2_fx);
    f("cover", cover, "The share of missiles that it stops").Range(0_fx, 1_fx);
    f("conceals", conceals, "Under fog, those in it are seen only from close by");
  }
};

}  // namespace phalanx
