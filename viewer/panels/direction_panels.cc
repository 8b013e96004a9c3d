// The panels with which a script directs a player: a speaker's portrait, and markers.

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

class PortraitPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    const DisplayLine* line = NewestSpokenLine(ui_.presentation);
    if (line == nullptr || !line->portrait || ui_.presentation.fade.opacity == 1_fx) {
      portraits_.Draw({});
      return;
    }
    const MessagePortrait& speaker = *line->portrait;
    const PortraitPicture picture = Render(speaker, line->shown);
    // Above a cutscene's lower bar, or else above the cards.
    Begin("portrait", {0, 1},
          {ui_.presentation.camera ? 28 : 10, ui_.presentation.camera ? -84 : -150},
          {kFace.x + kWords + 36, kFace.y + 20},
          ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar);
    const glm::vec2 corner(10, 10);
    Box(corner, kFace, ColourOf(speaker.team.index, 0.3F));
    ImGui::GetWindowDrawList()->AddImage(
        Canvas::IdOf(picture.texture), At(corner), At(corner + kFace),
        {picture.top_left.x, picture.top_left.y}, {picture.bottom_right.x, picture.bottom_right.y});
    Box(corner, kFace, kGold, false);
    Write({kFace.x + 24, 14}, Name("unit", scene().pack->units[speaker.unit].name), 0, nullptr,
          kGold);
    ImGui::SetCursorScreenPos(At({kFace.x + 24, 40}));
    ImGui::TextWrapped("%s", FormatLine(ui_.session.art(), ui_.language, *line).c_str());
    ImGui::End();
  }

 private:
  static constexpr glm::vec2 kFace{112, 112};
  static constexpr float kWords = 260;

  PortraitPicture Render(const MessagePortrait& speaker, Tick shown) {
    const auto [figure, instance, from, look] =
        PortraitIn(scene(), *ui_.session.meshes(), speaker, shown);
    const float distance = glm::distance(ToGlm(from), ToGlm(look));
    const glm::mat4 camera = glm::perspective(glm::radians(ScenePortrait::kFov), kFace.x / kFace.y,
                                              distance / 10, distance * 10) *
                             glm::lookAt(ToGlm(from), ToGlm(look), glm::vec3(0, 0, 1));
    // Drawn at twice the size, so that its edges are smooth.
    const Extent pixels{static_cast<int>(Pixels(kFace.x * 2)),
                        static_cast<int>(Pixels(kFace.y * 2))};
    const std::array wanted = {
        Portrait{&ui_.renderer.figures()[figure],
                 instance,
                 TeamColour(*scene().pack, instance.team),
                 pixels,
                 {.outline = ui_.portraits.outline, .shadow = false, .reflection = false},
                 camera}};
    return portraits_.Draw(wanted)[0];
  }

  Portraits portraits_;
};

// An arrow over each marker, or at the screen's edge and pointing to one that is out of view.
class MarkersPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    if (ui_.presentation.fade.opacity == 1_fx) return;
    for (const ShownMarker& marker : ui_.presentation.markers) {
      const glm::vec3 at = ToGlm(ToFloats(marker.at)) + glm::vec3(0, 0, marker.on_agent ? 2.6F : 0);
      const glm::vec2 centre = glm::vec2(ui_.view.size().width, ui_.view.size().height) / 2.F;
      // In clip space, whose sides still tell the way to a point behind the camera.
      const glm::vec4 clip = ui_.view.matrix() * glm::vec4(at, 1);
      glm::vec2 offset = glm::vec2(clip.x, -clip.y) * centre / std::max(std::abs(clip.w), 0.01F);
      if (clip.w < 0 && glm::length(offset) < 1) offset = {0, 1};
      const glm::vec2 share = glm::abs(offset) / glm::max(centre - Pixels(kMargin), 1.F);
      const float beyond = std::max(share.x, share.y);
      if (clip.w > 0 && beyond <= 1) {
        DrawArrow(centre + offset, {0, 1});
      } else if (!ui_.presentation.camera) {
        DrawArrow(centre + offset / beyond, glm::normalize(offset));
      }
    }
  }

 private:
  static constexpr float kMargin = 40;

  void DrawArrow(glm::vec2 tip, glm::vec2 way) const {
    tip -= way * Pixels(4 + 4 * static_cast<float>(std::sin(scene().seconds * 5)));
    const glm::vec2 side = glm::vec2(-way.y, way.x) * Pixels(11);
    const glm::vec2 base = tip - way * Pixels(22);
    const auto point = [](glm::vec2 at) { return ImVec2(at.x, at.y); };
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddTriangleFilled(point(tip), point(base + side), point(base - side), kGold);
    list.AddTriangle(point(tip), point(base + side), point(base - side), IM_COL32(20, 14, 4, 255),
                     Pixels(2));
  }
};

}  // namespace

const DisplayLine* NewestSpokenLine(const Presentation& shown) {
  const DisplayLine* newest = nullptr;
  for (const DisplayLine& line : shown.lines) {
    if (line.portrait) newest = &line;
  }
  return newest;
}

void AddDirectionPanels(UiContext& ui) {
  ui.windows.Register({"markers", Layer::kNormal, PanelKind::kStandalone},
                      std::make_unique<MarkersPanel>(ui));
  ui.windows.Register({"portrait", Layer::kTips, PanelKind::kStandalone},
                      std::make_unique<PortraitPanel>(ui));
}

}  // namespace phalanx::viewer
