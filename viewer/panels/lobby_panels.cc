// The panels between players: the lobby's roster, and chat with its pings. Players' text is only
// ever drawn, and never used as a format or a label.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

class LobbyPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Activate(Bindings& bindings) override {
    bindings[key::kF4] = [this] { ui_.session.SetReady(!IsReady()); };
  }

  void Draw() override {
    constexpr size_t kMostShown = 16;
    const Roster* roster = ui_.session.roster();
    if (roster == nullptr || roster->phase() != Phase::kLobby || scene().pack == nullptr) return;
    const Pack& pack = *scene().pack;
    Begin("lobby", {0.5, 0}, {0, 200}, {380, 0});
    size_t shown = 0;
    for (const auto& [slot, player] : roster->players()) {
      if (!player.connected || slot >= pack.slots.size() || ++shown > kMostShown) continue;
      ImGui::TextColored(ImColor(player.ready ? kGold : kInk), "%s",
                         Translate(player.ready ? "Ready" : "Not ready"));
      ImGui::SameLine(Pixels(100));
      ImGui::TextColored(ImColor(ColourOf(pack.slots[slot].team.index, 1.3F)), "%s",
                         std::string(pack.Read(pack.slots[slot].name)).c_str());
      ImGui::SameLine();
      ImGui::TextUnformatted(player.name.c_str());
    }
    if (shown > kMostShown) ImGui::Text("+%zu", shown - kMostShown);
    const std::string label =
        fmt::format("{} (F4)###ready", Translate(IsReady() ? "Not ready" : "Ready"));
    if (status().slot && ImGui::Button(label.c_str(), {-1, Pixels(34)})) ui_.windows.Send(key::kF4);
    ImGui::End();
  }

 private:
  bool IsReady() const {
    const Roster* roster = ui_.session.roster();
    if (roster == nullptr || !status().slot) return false;
    const auto own = roster->players().find(*status().slot);
    return own != roster->players().end() && own->second.ready;
  }
};

class ChatPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    constexpr size_t kMostLines = 8;
    if (scene().pack == nullptr) return;
    std::vector<const ChatLine*> lines;
    for (const HeardLine& heard : ui_.session.heard()) {
      if (heard.line.slot >= scene().pack->slots.size()) continue;
      if (heard.line.ping) DrawOnGround(heard);
      if (!heard.line.text.empty()) lines.push_back(&heard.line);
    }
    if (lines.empty() && !ui_.chat.is_open()) return;
    Begin("chat", {0, 1}, {10, -300}, {400, 0}, ImGuiWindowFlags_NoInputs);
    for (const ChatLine* line : std::span(lines).last(std::min(lines.size(), kMostLines))) {
      ImGui::TextColored(ImColor(ColourOf(scene().pack->slots[line->slot].team.index, 1.3F)),
                         "[%s] %s", Audience(line->to_team), line->name.c_str());
      ImGui::SameLine();
      ImGui::TextWrapped("%s", line->text.c_str());
    }
    if (ui_.chat.is_open()) {
      ImGui::TextColored(ImColor(kGold), "[%s]", Audience(ui_.chat.to_team()));
      ImGui::SameLine();
      ImGui::TextWrapped("%s_", ui_.chat.text().c_str());
    }
    ImGui::End();
  }

 private:
  const char* Audience(bool to_team) const { return Translate(to_team ? "Team" : "All"); }

  void DrawOnGround(const HeardLine& ping) const {
    const glm::vec2 at = ToGlm(*ping.line.ping);
    if (const auto pixel = ui_.view.PixelOf({at, GroundHeight(*scene().terrain, at)}))
      DrawPing(*ImGui::GetBackgroundDrawList(), {pixel->x, pixel->y}, ping, Pixels(44));
  }
};

}  // namespace

void DrawPing(ImDrawList& list, ImVec2 at, const HeardLine& ping, float size) {
  constexpr double kSeconds = 4;
  constexpr ImU32 kColour = IM_COL32(255, 226, 90, 255);
  if (ping.age > kSeconds) return;
  const auto spread = static_cast<float>(ping.age - std::floor(ping.age));
  list.AddCircleFilled(at, size / 8, kColour);
  list.AddCircle(at, size * (0.25F + 0.75F * spread), kColour, 0, std::max(size / 14, 1.5F));
}

std::string PlayersText(const UiContext& ui) {
  std::string text = ui.chat.text();
  for (const HeardLine& heard : ui.session.heard())
    text.append(heard.line.name).append(heard.line.text);
  if (const Roster* roster = ui.session.roster();
      roster != nullptr && roster->phase() == Phase::kLobby) {
    for (const auto& [slot, player] : roster->players()) text += player.name;
  }
  return text;
}

void AddLobbyPanels(UiContext& ui) {
  ui.windows.Register({"lobby", Layer::kFunction, PanelKind::kNormal},
                      std::make_unique<LobbyPanel>(ui));
  ui.windows.Register({"chat", Layer::kTips, PanelKind::kStandalone},
                      std::make_unique<ChatPanel>(ui));
}

}  // namespace phalanx::viewer
