// The panels about squads: their banners, and the buttons for the selection's stance.

#include <array>
#include <set>

#include "viewer/panels/banner_painter.h"
#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

class BannersPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Hide() override { ui_.controls.selector.banners.clear(); }

  void Draw() override {
    if (scene().pack == nullptr) return;
    SquadSelector& selector = ui_.controls.selector;
    selector.banners =
        layout_.Place(status().banners, ui_.view, *scene().terrain, ui_.canvas.scale(),
                      [&](uint16_t squad) { return selector.IsSelected(squad); });
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    for (const PlacedBanner& placed : selector.banners) {
      // The layout's limits keep well below this, at which a list's 16-bit indices would run out.
      if (list.VtxBuffer.Size > 64'000) break;
      PaintBanner(list, placed, TeamColour(*scene().pack, placed.banner.status.team),
                  scene().seconds);
    }
  }

 private:
  BannerLayout layout_;
};

// A button for each stance while squads are selected. Those that any of them has are lit.
class StancesPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    std::set<ShownStance> taken;
    for (const SquadSummary& squad : status().squads) {
      if (ui_.controls.selector.IsSelected(squad.index)) taken.insert(squad.status.stance);
    }
    taken.erase(ShownStance::kUnknown);
    if (taken.empty() || !status().slot) return;
    Begin("stances", {1, 1}, {-242, status().hero ? -112 : -10},
          {3 * (kButton.x + 4) + 8, kButton.y + 12}, ImGuiWindowFlags_NoScrollbar);
    for (int place = 0; const auto& [stance, key, name] : kStances) {
      const glm::vec2 low(6 + static_cast<float>(place) * (kButton.x + 4), 6);
      const bool lit = taken.contains(ShowStance(stance));
      Box(low, kButton, lit ? IM_COL32(84, 70, 44, 255) : IM_COL32(46, 50, 62, 255));
      Box(low, kButton, lit ? kGold : kWell, false);
      const ImVec2 icon = At(low + glm::vec2(kButton.x / 2, 15));
      PaintStance(*ImGui::GetWindowDrawList(), ShowStance(stance), {icon.x, icon.y}, Pixels(1.2F),
                  lit ? kGold : kInk);
      Write(low + glm::vec2(6, 3), key, 0, ui_.canvas.small(), kGold);
      Write(low + glm::vec2(kButton.x / 2, 27), Translate(name), 0.5F, ui_.canvas.small());
      if (Hotspot(place++, low, kButton)) ui_.controls.squads.SetStance(stance);
    }
    ImGui::End();
  }

 private:
  struct Choice {
    SquadStance stance;
    const char* key;
    const char* name;
  };

  static constexpr glm::vec2 kButton{78, 46};
  static constexpr std::array<Choice, 3> kStances = {{{SquadStance::kAggressive, "J", "Aggressive"},
                                                      {SquadStance::kDefensive, "K", "Defensive"},
                                                      {SquadStance::kHoldFire, "L", "Hold fire"}}};
};

}  // namespace

void AddSquadPanels(UiContext& ui) {
  ui.windows.Register({"banners", Layer::kNormal, PanelKind::kNormal},
                      std::make_unique<BannersPanel>(ui));
  ui.windows.Register({"stances", Layer::kNormal, PanelKind::kNormal},
                      std::make_unique<StancesPanel>(ui));
}

}  // namespace phalanx::viewer
