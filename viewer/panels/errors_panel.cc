#include <absl/strings/str_split.h>

#include <algorithm>
#include <span>

#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// Why the sources that --watch follows do not bake.
class ErrorsPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    constexpr size_t kMostLines = 10;  // The log has them all.
    if (ui_.source_errors.empty()) return;
    const std::vector<std::string> lines = absl::StrSplit(ui_.source_errors, '\n');
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(70, 14, 14, 240));
    Begin("errors", {0.5, 0}, {0, 130}, {900, 0}, ImGuiWindowFlags_NoInputs);
    ImGui::PushStyleColor(ImGuiCol_Text, kGold);
    ImGui::TextWrapped("%s", Translate("The sources have errors. Save a file to try again."));
    ImGui::PopStyleColor();
    for (const std::string& line : std::span(lines).first(std::min(lines.size(), kMostLines)))
      ImGui::TextWrapped("%s", line.c_str());
    if (lines.size() > kMostLines) ImGui::TextUnformatted("...");
    ImGui::End();
    ImGui::PopStyleColor();
  }
};

}  // namespace

void AddErrorsPanel(UiContext& ui) {
  ui.windows.Register({"errors", Layer::kTop, PanelKind::kPlain},
                      std::make_unique<ErrorsPanel>(ui));
}

}  // namespace phalanx::viewer
