#include <fmt/core.h>

#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// Connecting, a failure, or the result.
class StatusPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    if (!ui_.failure.empty()) {
      Begin("failure", {0.5, 0.4}, {}, {560, 0});
      ImGui::TextWrapped("%s", ui_.failure.c_str());
      if (ImGui::Button(Translate("Quit"))) ui_.quit = true;
      ImGui::End();
    } else if (const std::string headline = Headline(); !headline.empty()) {
      Begin("status", {0.5, 0.22}, {}, {380, 60}, ImGuiWindowFlags_NoInputs);
      Write({190, 16}, headline, 0.5F, ui_.canvas.large(), kGold);
      ImGui::End();
    }
  }

 private:
  std::string Headline() const {
    using Phase = SessionStatus::Phase;
    const SessionStatus& now = status();
    if (!ui_.source_errors.empty()) return "";
    if (now.phase == Phase::kConnecting)
      return Translate(now.connections_lost > 0 ? "Reconnecting" : "Connecting");
    if (now.phase == Phase::kLoading || scene().pack == nullptr) return Translate("Loading");
    if (now.phase == Phase::kPlaying)
      return now.tick == Tick{} && ui_.session.playback() == nullptr
                 ? Translate("Waiting for players")
                 : "";
    if (!now.winner || *now.winner >= scene().pack->teams.size()) return Translate("Draw");
    if (now.team) return Translate(now.team == now.winner ? "Victory" : "Defeat");
    return fmt::format("{}: {}", Translate("Victory"),
                       Name("team", scene().pack->teams[*now.winner].name));
  }
};

}  // namespace

void AddStatusPanel(UiContext& ui) {
  ui.windows.Register({"status", Layer::kTips, PanelKind::kStandalone},
                      std::make_unique<StatusPanel>(ui));
}

}  // namespace phalanx::viewer
