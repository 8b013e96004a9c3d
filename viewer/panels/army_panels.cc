// The panels that are always there in a battle: strength, minimap, unit cards and skill bar.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "launch/summary.h"
#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

constexpr ImGuiWindowFlags kFixed =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

std::string Thousands(uint32_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", Thousands(number / 1000), number % 1000);
}

// Each team's count of known living agents. Under fog, that is not all of the enemy.
class StrengthPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    if (scene().pack == nullptr) return;
    const auto& teams = scene().pack->teams;
    const auto& strength = scene().strength;
    const float total = std::max(std::accumulate(strength.begin(), strength.end(), 0.F), 1.F);
    constexpr float kBar = 400;
    const uint32_t lines = (teams.rows() + 1) / 2;
    Begin("strength", {0.5, 0}, {0, 10}, {kBar + 20, 30 + 20 * lines}, kFixed);
    Box({10, 10}, {kBar, 9}, kWell);
    float x = 10;
    for (uint32_t team = 0; team < teams.rows(); ++team) {
      const float width = kBar * static_cast<float>(strength[team]) / total;
      Box({x, 10}, {width, 9}, ColourOf(team));
      x += width;
      const auto side = static_cast<float>(team % 2);
      const uint32_t line = team / 2;
      Write({12 + (kBar - 4) * side, 24 + 20 * line},
            fmt::format("{}  {}", Name("team", teams[team].name), Thousands(strength[team])), side);
    }
    Write({10 + kBar / 2, 24}, FormatClock(scene().seconds), 0.5F, nullptr, kGold);
    ImGui::End();
  }
};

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
    Begin("minimap", {1, 1}, {-10, -10}, size + 12.F, kFixed);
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

// A card for each unit that the player has.
class CardsPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Hide() override { portraits_.Draw({}); }

  void Draw() override {
    const std::map<uint16_t, Card> cards = Gather();
    // Drawn at twice the size, so that their edges are smooth.
    const Extent pixels{static_cast<int>(Pixels(kCard.x * 2)),
                        static_cast<int>(Pixels(kCard.y * 2))};
    std::vector<Portrait> wanted;
    wanted.reserve(cards.size());
    for (const auto& [unit, card] : cards) {
      const Category doing = card.fighting   ? Category::kAttack
                             : card.selected ? Category::kMove
                                             : Category::kIdle;
      wanted.push_back(
          {&ui_.renderer.figures()[scene().figure_of_unit[unit]],
           ui_.session.meshes()->PortraitInstance(unit, doing, scene().seconds + unit * 0.37),
           TeamColour(*scene().pack, *status().team % kMaxTeams), pixels, ui_.portraits});
    }
    const std::vector<PortraitPicture> pictures = portraits_.Draw(wanted);
    if (cards.empty()) return;

    const int columns = std::min(static_cast<int>(cards.size()), 7);
    const int rows = (static_cast<int>(cards.size()) + 6) / 7;
    Begin("cards", {0, 1}, {10, -10}, glm::vec2(columns, rows) * (kCard + 5.F) + 9.F, kFixed);
    int index = 0;
    for (const auto& [unit, card] : cards) {
      const glm::vec2 low = glm::vec2(index % 7, index / 7) * (kCard + 5.F) + 7.F;
      DrawCard(unit, card, low, pictures[index]);
      if (Hotspot(index++, low, kCard)) {
        ui_.controls.selector.SelectUnit(unit, ui_.shift);
        if (card.hero) ui_.controls.camera.Follow(true);
      }
    }
    ImGui::End();
  }

 private:
  static constexpr glm::vec2 kCard{76, 112};

  struct Card {
    uint32_t alive = 0;
    bool selected = false;
    bool fighting = false;
    bool hero = false;
  };

  std::map<uint16_t, Card> Gather() const {
    std::map<uint16_t, Card> cards;
    if (scene().pack == nullptr || !status().team) return cards;
    for (const SquadSummary& squad : status().squads) {
      if (squad.unit >= scene().figure_of_unit.size()) continue;
      Card& card = cards[squad.unit];
      card.alive += squad.alive;
      card.selected |= ui_.controls.selector.IsSelected(squad.index);
      card.fighting |= squad.fighting;
      card.hero |= squad.is_hero;
    }
    return cards;
  }

  void DrawCard(uint16_t unit, const Card& card, glm::vec2 low,
                const PortraitPicture& picture) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    constexpr ImU32 kTop = IM_COL32(38, 46, 62, 255);
    constexpr ImU32 kFloor = IM_COL32(112, 118, 126, 255);
    list.AddRectFilledMultiColor(At(low), At(low + kCard), kTop, kTop, kFloor, kFloor);
    list.AddImage(Canvas::IdOf(picture.texture), At(low), At(low + kCard),
                  {picture.top_left.x, picture.top_left.y},
                  {picture.bottom_right.x, picture.bottom_right.y});
    Write(low + glm::vec2(kCard.x / 2, kCard.y - 17), Name("unit", scene().pack->units[unit].name),
          0.5F, ui_.canvas.small());
    if (!card.hero)
      Write(low + glm::vec2(kCard.x - 4, 2), Thousands(card.alive), 1, ui_.canvas.small(), kGold);
    Box(low, kCard,
        card.selected   ? IM_COL32(140, 255, 140, 255)
        : card.fighting ? IM_COL32(230, 90, 60, 255)
                        : kWell,
        false);
  }

  Portraits portraits_;
};

class SkillsPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    if (scene().pack == nullptr || !status().hero || !status().team) return;
    const HeroStatus& hero = *status().hero;
    const Unit& unit = scene().pack->units[hero.unit];
    constexpr float kWidth = 7 * (kKey.x + 4) - 4;
    Begin("skills", {1, 1}, {-242, -10}, {kWidth + 16, 96}, kFixed);
    Box({8, 8}, {kWidth, 14}, kWell);
    Box({8, 8}, {kWidth * hero.health / ToFloat(unit.health), 14}, IM_COL32(86, 176, 72, 255));
    Write({8 + kWidth / 2, 8},
          fmt::format("{:.0f} / {}", std::ceil(hero.health), unit.health.Whole()), 0.5F,
          ui_.canvas.small());
    Box({8, 25}, {kWidth, 6}, kWell);
    Box({8, 25}, {kWidth * hero.resource / std::max(ToFloat(unit.resource), 1.F), 6},
        IM_COL32(72, 140, 236, 255));
    for (uint32_t slot = 0; slot < kSkillSlots; ++slot) {
      if (!unit.skills[slot]) continue;
      const Skill& skill = scene().pack->skills[unit.skills[slot]];
      const float wait = hero.resource < ToFloat(skill.cost)
                             ? 1
                             : hero.cooldown[slot] / std::max(ToFloat(skill.cooldown), 0.01F);
      const std::string key = hero.cooldown[slot] > 0 ? fmt::format("{:.1f}", hero.cooldown[slot])
                                                      : std::to_string(slot + 1);
      if (Key(slot, key, Name("skill", skill.name), wait, wait == 0))
        ui_.controls.hero.UseSkill(slot);
    }
    if (Key(kSkillSlots, "B", Translate("Auto"), 0, !hero.steered)) ui_.controls.Press('B');
    ImGui::End();
  }

 private:
  static constexpr glm::vec2 kKey{56, 52};

  bool Key(uint32_t place, const std::string& key, const std::string& name, float wait,
           bool lit) const {
    const glm::vec2 low(8 + static_cast<float>(place) * (kKey.x + 4), 36);
    Box(low, kKey, lit ? IM_COL32(84, 70, 44, 255) : IM_COL32(46, 50, 62, 255));
    Box(low, {kKey.x, kKey.y * std::min(wait, 1.F)}, kWell);
    Box(low, kKey, lit ? kGold : kWell, false);
    Write(low + glm::vec2(kKey.x / 2, 7), key, 0.5F, nullptr, lit ? kGold : kInk);
    Write(low + glm::vec2(kKey.x / 2, 31), name, 0.5F, ui_.canvas.small());
    return Hotspot(static_cast<int>(place), low, kKey);
  }
};

}  // namespace

void AddArmyPanels(UiContext& ui) {
  ui.windows.Register({"strength", Layer::kNormal, PanelKind::kNormal},
                      std::make_unique<StrengthPanel>(ui));
  ui.windows.Register({"minimap", Layer::kNormal, PanelKind::kNormal},
                      std::make_unique<MinimapPanel>(ui));
  ui.windows.Register({"cards", Layer::kNormal, PanelKind::kNormal},
                      std::make_unique<CardsPanel>(ui));
  ui.windows.Register({"skills", Layer::kNormal, PanelKind::kNormal},
                      std::make_unique<SkillsPanel>(ui));
}

}  // namespace phalanx::viewer
