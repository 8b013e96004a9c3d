#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "launch/summary.h"
#include "viewer/panels/ui_context.h"
#include "viewer/panels/ui_strings.h"

namespace phalanx::viewer {
namespace {

// Each team's count of known living agents. Under fog, that is not all of the enemy.
class StrengthPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    if (scene().pack == nullptr) return;
    const auto& teams = scene().pack->teams;
    const auto& strength = scene().strength;
    const float total = std::max(std::accumulate(strength.begin(), strength.end(), 0.F), 1.F);
    constexpr float kBar = 400;
    const uint32_t lines = (teams.rows() + 1) / 2;
    Begin("strength", {0.5, 0}, {0, 10}, {kBar + 20, 30 + 20 * lines}, kNoScrolling);
    Box({10, 10}, {kBar, 9}, kWell);
    float x = 10;
    for (uint32_t team = 0; team < teams.rows(); ++team) {
      const float width = kBar * static_cast<float>(strength[team]) / total;
      Box({x, 10}, {width, 9}, ColourOf(team));
      x += width;
      const auto side = static_cast<float>(team % 2);
      const uint32_t line = team / 2;
      Write({12 + (kBar - 4) * side, 24 + 20 * line},
            fmt::format("{}  {}", Name("team", teams[team].name), Thousands(strength[team])), side);
    }
    Write({10 + kBar / 2, 24}, FormatClock(scene().seconds), 0.5F, nullptr, kGold);
    ImGui::End();
  }
};

}  // namespace

void AddStrengthPanel(UiContext& ui) {
  ui.windows.Register({"strength", Layer::kNormal, PanelKind::kNormal},
                      std::make_unique<StrengthPanel>(ui));
}

}  // namespace phalanx::viewer
