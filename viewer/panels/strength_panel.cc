#include <fmt/core.h>

#include <algorithm>

#include "launch/summary.h"
#include "viewer/panels/status_text.h"
#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// Each team's count of living agents, under a bar of the shares of those that are known.
class StrengthPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    if (scene().pack == nullptr) return;
    const auto& teams = scene().pack->teams;
    uint32_t known = 0;
    for (uint32_t team = 0; team < teams.rows(); ++team)
      known += StrengthOf(ui_.session, team).known;
    const auto total = static_cast<float>(std::max(known, 1U));
    constexpr float kBar = 400;
    const uint32_t lines = (teams.rows() + 1) / 2;
    Begin("strength", {0.5, 0}, {0, 10}, {kBar + 20, 30 + 20 * lines}, kNoScrolling);
    Box({10, 10}, {kBar, 9}, kWell);
    float x = 10;
    for (uint32_t team = 0; team < teams.rows(); ++team) {
      const TeamStrength strength = StrengthOf(ui_.session, team);
      const float width = kBar * static_cast<float>(strength.known) / total;
      Box({x, 10}, {width, 9}, ColourOf(team));
      x += width;
      const auto side = static_cast<float>(team % 2);
      const uint32_t line = team / 2;
      Write({12 + (kBar - 4) * side, 24 + 20 * line},
            fmt::format("{}  {}", Name("team", teams[team].name), strength.ToString()), side);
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
