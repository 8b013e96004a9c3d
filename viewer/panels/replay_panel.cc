#include <fmt/core.h>

#include <algorithm>

#include "launch/summary.h"
#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// A replay's bar and keys.
class ReplayPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Activate(Bindings& bindings) override {
    PlaybackControls* playback = ui_.session.playback();
    if (playback == nullptr) return;
    bindings[' '] = [playback] { playback->paused = !playback->paused; };
    bindings[','] = [this] { StepBy(-1); };
    bindings['.'] = [this] { StepBy(1); };
    bindings['['] = [playback] { playback->speed = std::max(playback->speed / 2, 0.125F); };
    bindings[']'] = [playback] { playback->speed = std::min(playback->speed * 2, 16.F); };
    bindings[key::kHome] = [playback] { playback->seek = playback->first; };
    bindings['O'] = [this, playback] {
      const size_t next = playback->fog ? *playback->fog + 1 : 0;
      playback->fog = next < scene().pack->slots.size() ? std::optional(static_cast<uint16_t>(next))
                                                        : std::nullopt;
    };
  }

  void Draw() override {
    PlaybackControls* playback = ui_.session.playback();
    if (playback == nullptr) return;
    const Pack& pack = *scene().pack;
    Begin("replay", {0.5, 0}, {0, 48 + 10 * pack.teams.rows()}, {820, 46},
          ImGuiWindowFlags_NoScrollbar);
    const auto button = [this](const std::string& label, float width, int key) {
      ImGui::PushID(key);
      if (ImGui::Button((label + "###key").c_str(), {Pixels(width), 0})) ui_.windows.Send(key);
      ImGui::PopID();
      ImGui::SameLine(0, Pixels(4));
    };
    button(Translate(playback->paused ? "Play" : "Pause"), 64, ' ');
    button("<", 28, ',');
    button(">", 28, '.');
    button("-", 28, '[');
    button(fmt::format("{:g}x +", playback->speed), 76, ']');
    button(playback->fog ? std::string(pack.Read(pack.slots[*playback->fog].name))
                         : Translate("No fog"),
           76, 'O');
    const double rate = pack.rate().per_second;
    const std::string label = fmt::format("{} / {}   (%u)", FormatClock(status().tick.count / rate),
                                          FormatClock(playback->last.count / rate));
    Tick tick = status().tick;
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderScalar("##scrub", ImGuiDataType_U32, &tick.count, &playback->first.count,
                        &playback->last.count, label.c_str(), ImGuiSliderFlags_NoInput);
    // While the bar is held the battle stays where it points.
    if (ImGui::IsItemActive()) playback->seek = tick;
    ImGui::End();
  }

 private:
  void StepBy(int ticks) {
    PlaybackControls& playback = *ui_.session.playback();
    playback.paused = true;
    const Tick from = playback.seek.value_or(status().tick);
    if (ticks > 0 || from > playback.first) playback.seek = from + ticks;
  }
};

}  // namespace

void AddReplayPanel(UiContext& ui) {
  ui.windows.Register({"replay", Layer::kFunction, PanelKind::kStandalone},
                      std::make_unique<ReplayPanel>(ui));
}

}  // namespace phalanx::viewer
