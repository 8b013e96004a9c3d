#include <array>

#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// The list of keys.
class HelpPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Activate(Bindings& bindings) override {
    bindings[key::kEscape] = [this] { ui_.windows.Close("help"); };
  }

  void Draw() override {
    constexpr std::array<std::pair<const char*, const char*>, 22> kKeys = {
        {{"Arrows, wheel", "Pan, zoom"},
         {"Q E, PgUp PgDn, middle drag", "Turn, tilt"},
         {"Tab", "Follow the hero"},
         {"Left click or drag; V", "Select; all"},
         {"Right click", "Move or attack"},
         {"Right drag", "Form a line, from its left end"},
         {"Shift; Ctrl", "Add or queue; attack on the way"},
         {"G, H, X, T", "Attack, hold, stop, formation"},
         {"R, P", "Fall back or patrol to the mouse"},
         {"Z, M", "Split, merge"},
         {"C", "Turn what is being placed"},
         {"J, K, L", "Aggressive, defensive, hold fire"},
         {"N", "Banners on or off"},
         {"W A S D", "Steer the hero"},
         {"Space, F, 1 to 6", "Jump, dash, skills"},
         {"Shift + 1 to 6, U", "Show a skill's path, face the mouse"},
         {"B", "Auto-battle"},
         {"Enter", "Chat, or skip a cutscene"},
         {"Y, F4", "Ping for the team, ready"},
         {"Space   ,  .   [  ]", "Replay: pause, step, speed"},
         {"Home, O", "Replay: restart, fog"},
         {"Esc, F2, F3", "Menu, network, inspector"}}};
    Begin("help", {0.5, 0.5}, {}, {560, 0});
    Write({280, 10}, Translate("Keys"), 0.5F, ui_.canvas.large(), kGold);
    ImGui::Dummy({0, Pixels(36)});
    for (const auto& [keys, action] : kKeys) {
      ImGui::TextColored(ImColor(kGold), "%s", Translate(keys));
      ImGui::SameLine(Pixels(270));
      ImGui::TextUnformatted(Translate(action));
    }
    if (ImGui::Button(Translate("Close"), {-1, 0})) ui_.windows.Close("help");
    ImGui::End();
  }
};

}  // namespace

void AddHelpPanel(UiContext& ui) {
  ui.windows.Register({"help", Layer::kTop, PanelKind::kExclusive},
                      std::make_unique<HelpPanel>(ui));
}

}  // namespace phalanx::viewer
