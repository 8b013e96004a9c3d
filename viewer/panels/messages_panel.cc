#include <deque>

#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// The script's messages and subtitles, and the viewer's own notices.
class MessagesPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Reconnected() override { notices_.emplace_back(ui_.clock, Translate("Reconnected")); }

  void Draw() override {
    constexpr double kNoticeSeconds = 5;
    for (const std::string& text : ui_.session.TakeNotices())
      notices_.emplace_back(ui_.clock, Translate(text.c_str()));
    while (!notices_.empty() &&
           (notices_.size() > 4 || notices_[0].first < ui_.clock - kNoticeSeconds))
      notices_.pop_front();
    const Presentation& shown = ui_.presentation;
    const Art& art = ui_.session.art();
    // The newest line with a portrait has a panel of its own.
    std::vector<DisplayLine> lines = shown.lines;
    if (const DisplayLine* spoken = NewestSpokenLine(shown);
        spoken != nullptr && ui_.windows.IsOpen("portrait"))
      lines.erase(lines.begin() + (spoken - shown.lines.data()));
    if (!shown.camera && (!lines.empty() || !notices_.empty())) {
      Begin("messages", {0, 0}, {10, 10}, {340, 0}, ImGuiWindowFlags_NoInputs);
      for (const DisplayLine& line : lines) {
        ImGui::PushStyleColor(ImGuiCol_Text, line.objective ? kGold : kInk);
        ImGui::TextWrapped("%s", FormatLine(art, ui_.language, line).c_str());
        ImGui::PopStyleColor();
      }
      for (const auto& [time, text] : notices_) ImGui::TextWrapped("%s", text.c_str());
      ImGui::End();
    }
    if (shown.subtitle == nullptr) return;
    const Pack& pack = *scene().pack;
    const std::string_view text = shown.subtitle->key.count > 0
                                      ? art.Translate(pack.Read(shown.subtitle->key), ui_.language)
                                      : pack.Read(shown.subtitle->text);
    Begin("subtitle", {0.5, 1}, {0, shown.camera ? -12 : -150}, {1260, 44}, kSeeThrough);
    Write({630, 8}, std::string(text), 0.5F, ui_.canvas.large());
    ImGui::End();
  }

 private:
  std::deque<std::pair<double, std::string>> notices_;
};

}  // namespace

void AddMessagesPanel(UiContext& ui) {
  ui.windows.Register({"messages", Layer::kTips, PanelKind::kStandalone},
                      std::make_unique<MessagesPanel>(ui));
}

}  // namespace phalanx::viewer
