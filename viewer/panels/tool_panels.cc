// The panels that a key opens: menu, key help, network graphs and inspector.

#include <fmt/core.h>

#include <algorithm>

#include "net/datagram.h"
#include "viewer/panels/pose_painter.h"
#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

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

class NetworkPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Load() override { Restart(); }
  void Reconnected() override { Restart(); }
  void LeftMatch() override { Restart(); }

  void Draw() override {
    ++frames_;
    // UiContext::clock cuts long frames short, which would overstate every rate.
    const float passed = std::chrono::duration<float>(SteadyUnixTime() - sampled_).count();
    if (passed >= 0.25F) {
      const SessionStatus& now = status();
      const std::array<float, 4> values = {
          now.round_trip_ms, static_cast<float>(now.bytes_received - bytes_) * 0.008F / passed,
          static_cast<float>(now.corrections - corrections_), static_cast<float>(frames_) / passed};
      for (size_t i = 0; i < values.size(); ++i) {
        std::shift_left(graphs_[i].begin(), graphs_[i].end(), 1);
        graphs_[i].back() = values[i];
      }
      Mark();
    }
    Begin("network", {0, 0.5}, {10, 0}, {270, 0});
    const std::array labels = {
        fmt::format("{}  {:.0f} ms", Translate("Round trip"), status().round_trip_ms),
        fmt::format("{}  {:.0f} kbit/s", Translate("Bandwidth"), graphs_[1].back()),
        fmt::format("{}  {}", Translate("Corrections"), status().corrections),
        fmt::format("{}  {:.1f}/s", Translate("Frames"), graphs_[3].back())};
    for (size_t i = 0; i < labels.size(); ++i) {
      ImGui::TextUnformatted(labels[i].c_str());
      ImGui::PushID(static_cast<int>(i));
      ImGui::PlotLines("##graph", graphs_[i].data(), kSamples, 0, nullptr, 0,
                       std::max(std::ranges::max(graphs_[i]) * 1.2F, 1.F),
                       {Pixels(250), Pixels(40)});
      ImGui::PopID();
    }
    ImGui::End();
  }

 private:
  static constexpr int kSamples = 120;

  void Restart() {
    graphs_ = {};
    Mark();
  }

  void Mark() {
    sampled_ = SteadyUnixTime();
    bytes_ = status().bytes_received;
    corrections_ = status().corrections;
    frames_ = 0;
  }

  std::array<std::array<float, kSamples>, 4> graphs_{};
  NetTime sampled_{};
  uint64_t bytes_ = 0;
  uint64_t corrections_ = 0;
  int frames_ = 0;
};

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

void AddToolPanels(UiContext& ui) {
  ui.windows.Register({"network", Layer::kFunction}, std::make_unique<NetworkPanel>(ui));
  ui.windows.Register({"inspector", Layer::kFunction}, std::make_unique<InspectorPanel>(ui));
  ui.windows.Register({"menu", Layer::kTop, PanelKind::kExclusive},
                      std::make_unique<MenuPanel>(ui));
  ui.windows.Register({"help", Layer::kTop, PanelKind::kExclusive},
                      std::make_unique<HelpPanel>(ui));
}

}  // namespace phalanx::viewer
