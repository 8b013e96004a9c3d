#pragma once

#include <string>

#include "viewer/panels/canvas.h"
#include "viewer/play/chat_entry.h"
#include "viewer/play/controls.h"
#include "viewer/render/portraits.h"
#include "viewer/render/renderer.h"
#include "viewer/windows/window_manager.h"

namespace phalanx::viewer {

// The state that panels read and act on. The Viewer owns it.
struct UiContext {
  Session& session;
  Controls& controls;
  WindowManager& windows;
  const Renderer& renderer;
  const Canvas& canvas;
  std::string language;
  PortraitStyle portraits;
  ChatEntry chat;

  // Of this frame.
  View view;
  Presentation presentation;
  bool shift = false;
  double clock = 0;  // Seconds that the viewer has run.

  std::string failure;
  std::string source_errors;  // Of the latest bake under --watch, one to a line.
  bool quit = false;
};

// The base class of the viewer's panels, with drawing helpers. Lengths are in units of a layout
// that is 720 high.
class UiPanel : public Panel {
 public:
  explicit UiPanel(UiContext& ui) : ui_(ui) {}

 protected:
  static constexpr ImU32 kInk = IM_COL32(242, 237, 222, 255);
  static constexpr ImU32 kGold = IM_COL32(236, 196, 98, 255);
  static constexpr ImU32 kWell = IM_COL32(0, 0, 0, 130);
  static constexpr ImGuiWindowFlags kNoScrolling =
      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
  static constexpr ImGuiWindowFlags kSeeThrough =
      ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoBackground;

  const Scene& scene() const { return ui_.session.scene(); }
  const SessionStatus& status() const { return ui_.session.status(); }
  const char* Translate(const char* english) const;
  std::string Name(std::string_view table, Text name) const;
  ImU32 ColourOf(size_t team, float brightness = 1) const;

  float Pixels(float length) const { return length * ui_.canvas.scale(); }
  // Starts a window whose point at `anchor`, as shares of its size, is `offset` from the same
  // point of the screen. A height of 0 fits its contents. ImGui::End ends it.
  void Begin(const char* id, glm::vec2 anchor, glm::vec2 offset, glm::vec2 size,
             ImGuiWindowFlags flags = 0);
  // From the top left of that window.
  ImVec2 At(glm::vec2 offset) const;
  void Box(glm::vec2 low, glm::vec2 size, ImU32 colour, bool filled = true) const;
  // `align` is 0 for text that starts at the point, 0.5 for its middle and 1 for its end.
  void Write(glm::vec2 at, const std::string& text, float align = 0, ImFont* font = nullptr,
             ImU32 colour = kInk) const;
  // An area that can be clicked.
  bool Hotspot(int id, glm::vec2 low, glm::vec2 size) const;

  UiContext& ui_;
};

// Registers every panel with the window manager.
void AddPanels(UiContext& ui);

// Each registers the panels of one file.
void AddStrengthPanel(UiContext& ui);
void AddMinimapPanel(UiContext& ui);
void AddCardsPanel(UiContext& ui);
void AddSkillsPanel(UiContext& ui);
void AddSquadPanels(UiContext& ui);
void AddActionPanel(UiContext& ui);
void AddReplayPanel(UiContext& ui);
void AddMessagesPanel(UiContext& ui);
void AddStatusPanel(UiContext& ui);
void AddCutscenePanel(UiContext& ui);
void AddErrorsPanel(UiContext& ui);
void AddDirectionPanels(UiContext& ui);
void AddLobbyPanels(UiContext& ui);
void AddNetworkPanel(UiContext& ui);
void AddInspectorPanel(UiContext& ui);
void AddMenuPanel(UiContext& ui);
void AddHelpPanel(UiContext& ui);

// The newest message that has a portrait, or null.
const DisplayLine* NewestSpokenLine(const Presentation& shown);

// The names and the chat that are showing, which the fonts must cover.
std::string PlayersText(const UiContext& ui);

// A ring that spreads from a ping for a few seconds. `size` is its largest radius, in pixels.
void DrawPing(ImDrawList& list, ImVec2 at, const HeardLine& ping, float size);

// What lies between the battle and the panels: the fade and the selection's box.
void DrawOverlay(const UiContext& ui);

}  // namespace phalanx::viewer
