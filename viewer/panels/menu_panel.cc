#include <fmt/core.h>

#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// What Escape opens.
class MenuPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Activate(Bindings& bindings) override {
    bindings[key::kEscape] = [this] { ui_.windows.Close("menu"); };
    bindings['Q'] = [this] { ui_.quit = true; };
  }

  void Draw() override {
    Begin("menu", {0.5, 0.5}, {}, {330, 0});
    Write({165, 10}, Translate("Menu"), 0.5F, ui_.canvas.large(), kGold);
    ImGui::Dummy({0, Pixels(36)});
    const auto item = [this](const char* english) {
      return ImGui::Button(Translate(english), {-1, Pixels(34)});
    };
    if (item("Resume")) ui_.windows.Close("menu");
    if (item("Keys")) ui_.windows.Open("help");
    if (item("Network")) ui_.windows.Toggle("network");
    if (item("Inspector")) ui_.windows.Toggle("inspector");
    ImGui::Separator();
    for (const auto& [language, table] : ui_.session.art().languages()) {
      const std::string label =
          fmt::format("{}##{}", table.Find("language.name").value_or(language), language);
      if (ImGui::RadioButton(label.c_str(), language == ui_.language)) ui_.language = language;
      ImGui::SameLine();
    }
    ImGui::NewLine();
    ImGui::TextDisabled("%s", Translate("Portraits"));
    ImGui::Checkbox(Translate("Outline"), &ui_.portraits.outline);
    ImGui::SameLine();
    ImGui::Checkbox(Translate("Shadow"), &ui_.portraits.shadow);
    ImGui::SameLine();
    ImGui::Checkbox(Translate("Reflection"), &ui_.portraits.reflection);
    ImGui::Separator();
    if (status().slot && status().phase == SessionStatus::Phase::kPlaying && item("Surrender")) {
      ui_.session.Order(SurrenderCommand(*status().slot));
      ui_.windows.Close("menu");
    }
    if (item("Quit")) ui_.quit = true;
    ImGui::End();
  }
};

}  // namespace

void AddMenuPanel(UiContext& ui) {
  ui.windows.Register({"menu", Layer::kTop, PanelKind::kExclusive},
                      std::make_unique<MenuPanel>(ui));
}

}  // namespace phalanx::viewer
