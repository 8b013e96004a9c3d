#include "viewer/panels/status_text.h"
#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// Connecting, the download of the art, a failure, or the result.
class StatusPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    if (!ui_.failure.empty()) {
      DrawFailure();
    } else if (ui_.source_errors.empty()) {
      DrawHeadline();
      DrawArtProgress();
    }
  }

 private:
  void DrawFailure() {
    Begin("failure", {0.5, 0.4}, {}, {560, 0});
    ImGui::TextWrapped("%s", ui_.failure.c_str());
    if (ImGui::Button(Translate("Quit"))) ui_.quit = true;
    ImGui::End();
  }

  void DrawHeadline() {
    const std::string headline = Headline(ui_.session, ui_.language);
    if (headline.empty()) return;
    Begin("status", {0.5, 0.22}, {}, {380, 60}, ImGuiWindowFlags_NoInputs);
    Write({190, 16}, headline, 0.5F, ui_.canvas.large(), kGold);
    ImGui::End();
  }

  // Under the teams' strengths, where a replay has its bar.
  void DrawArtProgress() {
    const std::string progress = ArtProgress(status(), ui_.language);
    if (progress.empty() || scene().pack == nullptr) return;
    Begin("art", {0.5, 0}, {0, 48 + 10 * scene().pack->teams.rows()}, {260, 32},
          ImGuiWindowFlags_NoInputs | kNoScrolling);
    Write({130, 7}, progress, 0.5F);
    ImGui::End();
  }
};

}  // namespace

void AddStatusPanel(UiContext& ui) {
  ui.windows.Register({"status", Layer::kTips, PanelKind::kStandalone},
                      std::make_unique<StatusPanel>(ui));
}

}  // namespace phalanx::viewer
