#include <algorithm>
#include <array>
#include <utility>

#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// The map from above. A left click moves the camera, and a right click attacks.
class MinimapPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Unload() override { painted_ = {}; }

  void Draw() override {
    if (scene().pack == nullptr) return;
    const glm::vec2 map = ToGlm(scene().terrain->size());
    const glm::vec2 size = glm::max(map * std::min(210 / map.x, 190 / map.y), 8.F);
    const auto place = [&](glm::vec2 at) {
      return At(glm::vec2(at.x, map.y - at.y) / map * size + 6.F);
    };
    Paint(size);
    Begin("minimap", {1, 1}, {-10, -10}, size + 12.F, kNoScrolling);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddImage(Canvas::IdOf(*picture_), place({0, 0}), place(map));
    std::array<ImU32, kMaxTeams> colours{};
    for (size_t team = 0; team < scene().pack->teams.size(); ++team)
      colours[team] = ColourOf(team, 1.15F);
    const auto dot = [&](glm::vec2 at, float radius, ImU32 colour) {
      const ImVec2 p = place(at);
      list.AddRectFilled({p.x - radius, p.y - radius}, {p.x + radius, p.y + radius}, colour);
    };
    for (const SceneStructure& one : scene().structures)
      list.AddRectFilled(place({one.low[0] - 0.5F, one.high[1] + 0.5F}),
                         place({one.high[0] + 0.5F, one.low[1] - 0.5F}), ColourOf(one.team, 0.7F));
    for (const SceneDot& one : scene().dots) dot({one.x, one.y}, Pixels(0.9F), colours[one.team]);
    for (const SquadSummary& squad : status().squads) {
      if (!status().team) break;
      const ImU32 own = ui_.controls.selector.IsSelected(squad.index)
                            ? kInk
                            : colours[*status().team % kMaxTeams];
      dot(ToGlm(squad.centre), Pixels(1.8F), squad.is_hero ? kGold : own);
    }
    const glm::vec2 screen(ui_.view.size().width, ui_.view.size().height);
    for (const glm::vec2 corner : {glm::vec2(0, 0), {1, 0}, {1, 1}, {0, 1}})
      list.PathLineTo(place(ui_.view.GroundUnder(corner * screen, *scene().terrain)));
    list.PathStroke(IM_COL32(255, 255, 255, 190), ImDrawFlags_Closed, Pixels(1));

    for (const HeardLine& heard : ui_.session.heard()) {
      if (const std::optional<Vec2> ping = heard.line.ping)
        DrawPing(list, place(ToGlm(*ping)), heard, Pixels(14));
    }

    Hotspot(0, {6, 6}, size);
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    const glm::vec2 at =
        glm::vec2(mouse.x - place({0, 0}).x, place({0, 0}).y - mouse.y) / Pixels(1) / size * map;
    if (ImGui::IsItemActive()) ui_.controls.camera.MoveTo(at);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right))
      ui_.controls.squads.OrderTo(at, true, ui_.shift);
    ImGui::End();
  }

 private:
  void Paint(glm::vec2 size) {
    const std::pair versions(scene().map_version, scene().fog.version);
    if (std::exchange(painted_, versions) == versions) return;
    const Terrain& terrain = *scene().terrain;
    const SceneFog& fog = scene().fog;
    const Extent pixels{static_cast<int>(size.x), static_cast<int>(size.y)};
    std::vector<ImU32> texels;
    for (int y = 0; y < pixels.height; ++y) {
      for (int x = 0; x < pixels.width; ++x) {
        const Cell cell{x * terrain.columns() / pixels.width, y * terrain.rows() / pixels.height};
        const uint8_t kind = terrain.KindOf(cell);
        const float slope =
            ToFloat((terrain.HeightOf(cell) - terrain.HeightOf({std::max(cell.x - 1, 0), cell.y})) /
                    terrain.cell_size());
        glm::vec3 colour = PaintColour(*scene().pack, cell).value_or(glm::vec3(0.36, 0.46, 0.25)) *
                           std::clamp(1 + slope * 1.5F, 0.6F, 1.4F);
        if (kind == 1) colour = {0.72, 0.7, 0.64};
        if (kind > 1 && scene().gate_open[kind - 2] == 0) colour = {0.6, 0.38, 0.18};
        if (fog.columns > 0 &&
            fog.seen[y * fog.rows / pixels.height * fog.columns + x * fog.columns / pixels.width] ==
                0)
          colour *= glm::vec3(0.42, 0.45, 0.6);
        texels.push_back(ImColor(colour.r, colour.g, colour.b));
      }
    }
    picture_ = MakeTexture(GL_RGBA8, pixels, texels.data());
  }

  GlTexture picture_;
  std::pair<uint32_t, uint32_t> painted_;
};

}  // namespace

void AddMinimapPanel(UiContext& ui) {
  ui.windows.Register({"minimap", Layer::kNormal, PanelKind::kNormal},
                      std::make_unique<MinimapPanel>(ui));
}

}  // namespace phalanx::viewer
