#pragma once

#include <array>
#include <cstdint>

#include "sim/content/buff.h"
#include "sim/core/setup.h"
#include "state/column.h"

namespace phalanx {

class ColumnList;
class Registry;

// What a shader tints an agent with, each from 0 to 255. The last input is Agents::team.
struct RenderInputs {
  static constexpr int32_t kGlowDecay = 850;  // Each second.

  using Elements = std::array<uint8_t, 3>;  // By Element.

  Column<uint8_t> glow;      // Set by a hit; then it decays.
  Column<uint8_t> dissolve;  // 0 is solid.
  Column<Elements> element;  // Smoothed towards the target.
  Column<Elements> element_target;

  void Declare(ColumnList& columns);
  static void Register(Registry& registry);
};

extern const SystemFunction kStartDissolved;
extern const SystemFunction kFadeRenderInputs;

}  // namespace phalanx
