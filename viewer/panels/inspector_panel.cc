#include <algorithm>

#include "viewer/panels/pose_painter.h"
#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// What the client knows of the agent that was clicked last.
class InspectorPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    std::vector<InspectedPart> parts;
    if (scene().pack != nullptr && ui_.controls.selector.inspected)
      parts = ui_.session.Inspect(*ui_.controls.selector.inspected);
    if (!parts.empty()) PaintPoseSearch(ui_);
    Begin("inspector", {1, 0}, {-10, 124}, {350, parts.empty() ? 40 : 380});
    if (parts.empty()) ImGui::TextUnformatted(Translate("Click an agent"));
    ImGui::PushFont(ui_.canvas.small());
    for (const InspectedPart& part : parts) {
      if (!ImGui::CollapsingHeader(Translate(part.title), ImGuiTreeNodeFlags_DefaultOpen)) continue;
      for (const auto& [label, value] : part.lines) {
        ImGui::TextUnformatted(label.c_str());
        ImGui::SameLine(std::max(Pixels(190), ImGui::CalcTextSize(label.c_str()).x + Pixels(20)));
        ImGui::TextColored(ImColor(kGold), "%s", value.c_str());
      }
    }
    ImGui::PopFont();
    ImGui::End();
  }
};

}  // namespace

void AddInspectorPanel(UiContext& ui) {
  ui.windows.Register({"inspector", Layer::kFunction}, std::make_unique<InspectorPanel>(ui));
}

}  // namespace phalanx::viewer
