#include "sim/animation/render_inputs.h"

#include <algorithm>

#include "sim/agents/agents.h"
#include "sim/core/registry.h"
#include "state/wide.h"

namespace phalanx {
namespace {

constexpr int32_t kElementSpeed = 510;  // Out of 255, each second.

// Plain loops over bytes, which the compiler vectorises.
void FadeRenderInputs(const Rules& rules, Clock clock, AgentRange range, const Agents& agents,
                      RenderInputs& inputs) {
  const size_t count = range.last - range.first;
  const auto share = [&](int32_t yield) {
    return static_cast<uint8_t>(std::min(255, clock.rate.Share(yield, clock.now)));
  };

  const uint8_t decay = share(RenderInputs::kGlowDecay);
  for (uint8_t& glow : std::span(inputs.glow).subspan(range.first, count)) {
    glow = static_cast<uint8_t>(glow - std::min(glow, decay));
  }

  const uint8_t step = share(kElementSpeed);
  auto* element = reinterpret_cast<uint8_t*>(&inputs.element[range.first]);
  const auto* target = reinterpret_cast<const uint8_t*>(&inputs.element_target[range.first]);
  for (size_t i = 0; i < count * sizeof(RenderInputs::Elements); ++i) {
    const auto lowest = static_cast<uint8_t>(element[i] - std::min(element[i], step));
    const auto highest =
        static_cast<uint8_t>(element[i] + std::min(static_cast<uint8_t>(~element[i]), step));
    element[i] = std::min(std::max(target[i], lowest), highest);
  }

  // Living agents fade in. A corpse stays solid, and dissolves just before it is removed.
  const uint8_t change = share((255_fx / rules.dissolve_seconds).Whole());
  const uint32_t faded_from =
      clock.now.count - clock.rate.Ticks(rules.corpse_seconds - rules.dissolve_seconds);
  uint8_t* dissolve = &inputs.dissolve[range.first];
  const Life* life = &agents.life[range.first];
  const Tick* since = &agents.since[range.first];
  for (size_t i = 0; i < count; ++i) {
    const int fading = static_cast<int>(life[i] == Life::kDying) &
                       static_cast<int>(static_cast<int32_t>(faded_from - since[i].count) > 0);
    const auto up =
        static_cast<uint8_t>(dissolve[i] + std::min(static_cast<uint8_t>(~dissolve[i]), change));
    const auto down = static_cast<uint8_t>(dissolve[i] - std::min(dissolve[i], change));
    dissolve[i] = fading != 0 ? up : down;
  }
}

// Agents that exist at the start of the battle do not fade in.
void StartDissolved(Clock clock, AgentRange range, RenderInputs& inputs) {
  for (const uint32_t row : range) inputs.dissolve[row] = clock.now == Tick{} ? 0 : 255;
}

}  // namespace

void RenderInputs::Declare(ColumnList& columns) {
  columns.Add("glow", glow, Rows::kAgents, Audience::kSeen);
  columns.Add("dissolve", dissolve, Rows::kAgents, Audience::kSeen);
  columns.Add("element", element, Rows::kAgents, Audience::kSeen);
  columns.Add("element_target", element_target, Rows::kAgents, Audience::kSeen);
}

void RenderInputs::Register(Registry& registry) { registry.AddPart<RenderInputs>(Scope::kHero); }

const SystemFunction kStartDissolved = SystemFunction::Of<&StartDissolved>();
const SystemFunction kFadeRenderInputs = SystemFunction::Of<kWidest<&FadeRenderInputs>>();

}  // namespace phalanx
