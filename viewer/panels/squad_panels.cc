// The panels about squads: their banners, and the buttons for the selection's stance.

#include "viewer/panels/banner_painter.h"
#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

class BannersPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Hide() override { ui_.controls.banners.clear(); }

  void Draw() override {
    if (scene().pack == nullptr) return;
    Controls& controls = ui_.controls;
    controls.banners =
        layout_.Place(status().banners, ui_.view, *scene().terrain, ui_.canvas.scale(),
                      [&](uint16_t squad) { return controls.IsSelected(squad); });
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    for (const PlacedBanner& placed : controls.banners) {
      // The layout's limits keep well below this, at which a list's 16-bit indices would run out.
      if (list.VtxBuffer.Size > 64'000) break;
      PaintBanner(list, placed, TeamColour(*scene().pack, placed.banner.status.team),
                  scene().seconds);
    }
  }

 private:
  BannerLayout layout_;
};

}  // namespace

void AddSquadPanels(UiContext& ui) {
  ui.windows.Register({"banners", Layer::kNormal, PanelKind::kNormal},
                      std::make_unique<BannersPanel>(ui));
}

}  // namespace phalanx::viewer
