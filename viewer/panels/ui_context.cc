#include "viewer/panels/ui_context.h"

#include <fmt/core.h>
#include <imgui_internal.h>

#include "viewer/panels/ui_strings.h"

namespace phalanx::viewer {

const char* UiPanel::Translate(const char* english) const {
  return UiString(english, ui_.language);
}

std::string UiPanel::Name(std::string_view table, Text name) const {
  return NameIn(ui_.session.art(), ui_.language, table, scene().pack->Read(name));
}

ImU32 UiPanel::ColourOf(size_t team, float brightness) const {
  const glm::vec3 colour = TeamColour(*scene().pack, team) * brightness;
  return ImGui::ColorConvertFloat4ToU32({colour.r, colour.g, colour.b, 1});
}

void UiPanel::Begin(const char* id, glm::vec2 anchor, glm::vec2 offset, glm::vec2 size,
                    ImGuiWindowFlags flags) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(
      {screen.x * anchor.x + Pixels(offset.x), screen.y * anchor.y + Pixels(offset.y)},
      ImGuiCond_Always, {anchor.x, anchor.y});
  ImGui::SetNextWindowSize({Pixels(size.x), Pixels(size.y)});
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  // The window manager draws back to front, and its order overrules ImGui's.
  ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
}

ImVec2 UiPanel::At(glm::vec2 offset) const {
  const ImVec2 corner = ImGui::GetWindowPos();
  return {corner.x + Pixels(offset.x), corner.y + Pixels(offset.y)};
}

void UiPanel::Box(glm::vec2 low, glm::vec2 size, ImU32 colour, bool filled) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (size.x <= 0 || size.y <= 0) return;
  if (filled) {
    list.AddRectFilled(At(low), At(low + size), colour, Pixels(3));
  } else {
    list.AddRect(At(low), At(low + size), colour, Pixels(3), 0, Pixels(1.5F));
  }
}

void UiPanel::Write(glm::vec2 at, const std::string& text, float align, ImFont* font,
                    ImU32 colour) const {
  ImGui::PushFont(font != nullptr ? font : ImGui::GetFont());
  ImVec2 start = At(at);
  start.x -= ImGui::CalcTextSize(text.c_str()).x * align;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddText({start.x + 1, start.y + 1}, IM_COL32(0, 0, 0, 220), text.c_str());
  list.AddText(start, colour, text.c_str());
  ImGui::PopFont();
}

bool UiPanel::Hotspot(int id, glm::vec2 low, glm::vec2 size) const {
  ImGui::SetCursorScreenPos(At(low));
  ImGui::PushID(id);
  const bool clicked = ImGui::InvisibleButton("spot", {Pixels(size.x), Pixels(size.y)});
  ImGui::PopID();
  return clicked;
}

void AddPanels(UiContext& ui) {
  AddStrengthPanel(ui);
  AddMinimapPanel(ui);
  AddCardsPanel(ui);
  AddSkillsPanel(ui);
  AddSquadPanels(ui);
  AddActionPanel(ui);
  AddReplayPanel(ui);
  AddMessagesPanel(ui);
  AddStatusPanel(ui);
  AddCutscenePanel(ui);
  AddErrorsPanel(ui);
  AddDirectionPanels(ui);
  AddLobbyPanels(ui);
  AddNetworkPanel(ui);
  AddInspectorPanel(ui);
  AddMenuPanel(ui);
  AddHelpPanel(ui);
}

void DrawOverlay(const UiContext& ui) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const auto& [at, opacity, colour] = ui.presentation.fade;
  list.AddRectFilled(
      {}, ImGui::GetIO().DisplaySize,
      ImColor(ToFloat(colour.x), ToFloat(colour.y), ToFloat(colour.z), ToFloat(opacity)));
  if (const auto box = ui.controls.selector.box()) {
    const ImVec2 low(box->first.x, box->first.y);
    const ImVec2 high(box->second.x, box->second.y);
    list.AddRectFilled(low, high, IM_COL32(140, 255, 140, 36));
    list.AddRect(low, high, IM_COL32(140, 255, 140, 220));
  }
}

}  // namespace phalanx::viewer
