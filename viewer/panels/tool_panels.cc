// The panels that a key opens: menu, key help, network graphs and inspector.

#include <fmt/core.h>

#include <algorithm>

#include "net/datagram.h"
#include "viewer/panels/desk.h"

namespace phalanx::viewer {
namespace {

class MenuPanel final : public DeskPanel {
 public:
  using DeskPanel::DeskPanel;

  void Activate(Bindings& bindings) override {
    bindings[key::kEscape] = [this] { desk_.windows.Close("menu"); };
    bindings['Q'] = [this] { desk_.quit = true; };
  }

  void Draw() override {
    Begin("menu", {0.5, 0.5}, {}, {330, 0});
    Write({165, 10}, Say("Menu"), 0.5F, desk_.canvas.large(), kGold);
    ImGui::Dummy({0, Pixels(36)});
    const auto item = [this](const char* english) {
      return ImGui::Button(Say(english), {-1, Pixels(34)});
    };
    if (item("Resume")) desk_.windows.Close("menu");
    if (item("Keys")) desk_.windows.Open("help");
    if (item("Network")) desk_.windows.Toggle("network");
    if (item("Inspector")) desk_.windows.Toggle("inspector");
    ImGui::Separator();
    for (const auto& [language, table] : desk_.session.art().languages()) {
      const std::string label =
          fmt::format("{}##{}", table.Find("language.name").value_or(language), language);
      if (ImGui::RadioButton(label.c_str(), language == desk_.language)) desk_.language = language;
      ImGui::SameLine();
    }
    ImGui::NewLine();
    ImGui::TextDisabled("%s", Say("Portraits"));
    ImGui::Checkbox(Say("Outline"), &desk_.portraits.outline);
    ImGui::SameLine();
    ImGui::Checkbox(Say("Shadow"), &desk_.portraits.shadow);
    ImGui::SameLine();
    ImGui::Checkbox(Say("Reflection"), &desk_.portraits.reflection);
    ImGui::Separator();
    if (standing().slot && standing().phase == Standing::Phase::kPlaying && item("Surrender")) {
      desk_.session.Order(SurrenderCommand(*standing().slot));
      desk_.windows.Close("menu");
    }
    if (item("Quit")) desk_.quit = true;
    ImGui::End();
  }
};

class HelpPanel final : public DeskPanel {
 public:
  using DeskPanel::DeskPanel;

  void Activate(Bindings& bindings) override {
    bindings[key::kEscape] = [this] { desk_.windows.Close("help"); };
  }

  void Draw() override {
    constexpr std::array<std::pair<const char*, const char*>, 14> kKeys = {
        {{"Arrows, wheel", "Pan, zoom"},
         {"Q E, PgUp PgDn, middle drag", "Turn, tilt"},
         {"Tab", "Follow the hero"},
         {"Left click or drag; V", "Select; all"},
         {"Right click", "Move or attack"},
         {"Shift; Ctrl", "Add or queue; attack on the way"},
         {"G, H, X, T", "Charge, hold, stop, formation"},
         {"W A S D", "Steer the hero"},
         {"Space, F, 1 to 6", "Jump, dash, skills"},
         {"B", "Auto-battle"},
         {"Enter", "Skip a cutscene"},
         {"Space   ,  .   [  ]", "Replay: pause, step, speed"},
         {"Home, O", "Replay: restart, fog"},
         {"Esc, F2, F3", "Menu, network, inspector"}}};
    Begin("help", {0.5, 0.5}, {}, {560, 0});
    Write({280, 10}, Say("Keys"), 0.5F, desk_.canvas.large(), kGold);
    ImGui::Dummy({0, Pixels(36)});
    for (const auto& [keys, action] : kKeys) {
      ImGui::TextColored(ImColor(kGold), "%s", Say(keys));
      ImGui::SameLine(Pixels(270));
      ImGui::TextUnformatted(Say(action));
    }
    if (ImGui::Button(Say("Close"), {-1, 0})) desk_.windows.Close("help");
    ImGui::End();
  }
};

class NetworkPanel final : public DeskPanel {
 public:
  using DeskPanel::DeskPanel;

  void Load() override { Restart(); }
  void Reconnected() override { Restart(); }
  void LeftMatch() override { Restart(); }

  void Draw() override {
    ++frames_;
    // The desk's clock cuts long frames short, which would flatter every rate.
    const float passed = std::chrono::duration<float>(SteadyUnixTime() - sampled_).count();
    if (passed >= 0.25F) {
      const Standing& now = standing();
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
        fmt::format("{}  {:.0f} ms", Say("Round trip"), standing().round_trip_ms),
        fmt::format("{}  {:.0f} kbit/s", Say("Bandwidth"), graphs_[1].back()),
        fmt::format("{}  {}", Say("Corrections"), standing().corrections),
        fmt::format("{}  {:.1f}/s", Say("Frames"), graphs_[3].back())};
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
    bytes_ = standing().bytes_received;
    corrections_ = standing().corrections;
    frames_ = 0;
  }

  std::array<std::array<float, kSamples>, 4> graphs_{};
  NetTime sampled_{};
  uint64_t bytes_ = 0;
  uint64_t corrections_ = 0;
  int frames_ = 0;
};

class InspectorPanel final : public DeskPanel {
 public:
  using DeskPanel::DeskPanel;

  void Draw() override {
    std::vector<InspectedPart> parts;
    if (scene().pack != nullptr && desk_.controls.inspected)
      parts = desk_.session.Inspect(*desk_.controls.inspected);
    Begin("inspector", {1, 0}, {-10, 124}, {350, parts.empty() ? 40 : 380});
    if (parts.empty()) ImGui::TextUnformatted(Say("Click an agent"));
    ImGui::PushFont(desk_.canvas.small());
    for (const InspectedPart& part : parts) {
      if (!ImGui::CollapsingHeader(Say(part.title), ImGuiTreeNodeFlags_DefaultOpen)) continue;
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

void AddToolPanels(Desk& desk) {
  desk.windows.Register({"network", Layer::kFunction}, std::make_unique<NetworkPanel>(desk));
  desk.windows.Register({"inspector", Layer::kFunction}, std::make_unique<InspectorPanel>(desk));
  desk.windows.Register({"menu", Layer::kTop, PanelKind::kExclusive},
                        std::make_unique<MenuPanel>(desk));
  desk.windows.Register({"help", Layer::kTop, PanelKind::kExclusive},
                        std::make_unique<HelpPanel>(desk));
}

}  // namespace phalanx::viewer
