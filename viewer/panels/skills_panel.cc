#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// The hero's health and resource, and a button for each skill.
class SkillsPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    if (scene().pack == nullptr || !status().hero || !status().team) return;
    const HeroStatus& hero = *status().hero;
    const Unit& unit = scene().pack->units[hero.unit];
    constexpr float kWidth = 7 * (kKey.x + 4) - 4;
    Begin("skills", {1, 1}, {-242, -10}, {kWidth + 16, 96}, kNoScrolling);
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

void AddSkillsPanel(UiContext& ui) {
  ui.windows.Register({"skills", Layer::kNormal, PanelKind::kNormal},
                      std::make_unique<SkillsPanel>(ui));
}

}  // namespace phalanx::viewer
