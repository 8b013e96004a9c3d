#include <algorithm>
#include <map>

#include "viewer/panels/ui_context.h"
#include "viewer/panels/ui_strings.h"

namespace phalanx::viewer {
namespace {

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
    Begin("cards", {0, 1}, {10, -10}, glm::vec2(columns, rows) * (kCard + 5.F) + 9.F, kNoScrolling);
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

}  // namespace

void AddCardsPanel(UiContext& ui) {
  ui.windows.Register({"cards", Layer::kNormal, PanelKind::kNormal},
                      std::make_unique<CardsPanel>(ui));
}

}  // namespace phalanx::viewer
