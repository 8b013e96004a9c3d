#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// Open while a timeline has the camera.
class CutscenePanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Activate(Bindings& bindings) override {
    bindings[key::kEnter] = [this] { ui_.session.Skip(); };
  }

  void Draw() override {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled({}, {screen.x, Pixels(68)}, IM_COL32_BLACK);
    list.AddRectFilled({0, screen.y - Pixels(68)}, screen, IM_COL32_BLACK);
    if (!ui_.presentation.can_skip) return;
    Begin("skip", {1, 0}, {-14, 18}, {160, 34}, kSeeThrough);
    Write({150, 8}, Translate("Enter skips"), 1, nullptr, IM_COL32(170, 166, 156, 255));
    ImGui::End();
  }
};

}  // namespace

void AddCutscenePanel(UiContext& ui) {
  ui.windows.Register({"cutscene", Layer::kGuide, PanelKind::kExclusive},
                      std::make_unique<CutscenePanel>(ui));
}

}  // namespace phalanx::viewer
