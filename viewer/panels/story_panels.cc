// The panels that tell what is happening: messages, cutscenes, the match's state, a bake's errors
// and a replay's bar.

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "launch/summary.h"
#include "viewer/panels/ui_context.h"
#include "viewer/panels/ui_strings.h"

namespace phalanx::viewer {
namespace {

constexpr ImGuiWindowFlags kSeeThrough = ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoBackground;

class MessagesPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Reconnected() override { notices_.emplace_back(ui_.clock, Translate("Reconnected")); }

  void Draw() override {
    constexpr double kNoticeSeconds = 5;
    for (const std::string& text : ui_.session.TakeNotices())
      notices_.emplace_back(ui_.clock, Translate(text.c_str()));
    while (!notices_.empty() &&
           (notices_.size() > 4 || notices_[0].first < ui_.clock - kNoticeSeconds))
      notices_.pop_front();
    const Presentation& shown = ui_.presentation;
    const Art& art = ui_.session.art();
    // The newest line with a portrait has a panel of its own.
    std::vector<DisplayLine> lines = shown.lines;
    if (const DisplayLine* spoken = NewestSpokenLine(shown);
        spoken != nullptr && ui_.windows.IsOpen("portrait"))
      lines.erase(lines.begin() + (spoken - shown.lines.data()));
    if (!shown.camera && (!lines.empty() || !notices_.empty())) {
      Begin("messages", {0, 0}, {10, 10}, {340, 0}, ImGuiWindowFlags_NoInputs);
      for (const DisplayLine& line : lines) {
        ImGui::PushStyleColor(ImGuiCol_Text, line.objective ? kGold : kInk);
        ImGui::TextWrapped("%s", FormatLine(art, ui_.language, line).c_str());
        ImGui::PopStyleColor();
      }
      for (const auto& [time, text] : notices_) ImGui::TextWrapped("%s", text.c_str());
      ImGui::End();
    }
    if (shown.subtitle == nullptr) return;
    const Pack& pack = *scene().pack;
    const std::string_view text = shown.subtitle->key.count > 0
                                      ? art.Translate(pack.Read(shown.subtitle->key), ui_.language)
                                      : pack.Read(shown.subtitle->text);
    Begin("subtitle", {0.5, 1}, {0, shown.camera ? -12 : -150}, {1260, 44}, kSeeThrough);
    Write({630, 8}, std::string(text), 0.5F, ui_.canvas.large());
    ImGui::End();
  }

 private:
  std::deque<std::pair<double, std::string>> notices_;
};

// Open while a timeline has the camera.
class CutscenePanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Activate(Bindings& bindings) override {
    bindings[key::kEnter] = [this] { ui_.session.Skip(); };
  }

  void Draw() override {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled({}, {screen.x, Pixels(68)}, IM_COL32_BLACK);
    list.AddRectFilled({0, screen.y - Pixels(68)}, screen, IM_COL32_BLACK);
    if (!ui_.presentation.can_skip) return;
    Begin("skip", {1, 0}, {-14, 18}, {160, 34}, kSeeThrough);
    Write({150, 8}, Translate("Enter skips"), 1, nullptr, IM_COL32(170, 166, 156, 255));
    ImGui::End();
  }
};

// Connecting, a failure, or the result.
class StatusPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    if (!ui_.failure.empty()) {
      Begin("failure", {0.5, 0.4}, {}, {560, 0});
      ImGui::TextWrapped("%s", ui_.failure.c_str());
      if (ImGui::Button(Translate("Quit"))) ui_.quit = true;
      ImGui::End();
    } else if (const std::string headline = Headline(); !headline.empty()) {
      Begin("status", {0.5, 0.22}, {}, {380, 60}, ImGuiWindowFlags_NoInputs);
      Write({190, 16}, headline, 0.5F, ui_.canvas.large(), kGold);
      ImGui::End();
    }
  }

 private:
  std::string Headline() const {
    using Phase = SessionStatus::Phase;
    const SessionStatus& now = status();
    if (!ui_.source_errors.empty()) return "";
    if (now.phase == Phase::kConnecting)
      return Translate(now.connections_lost > 0 ? "Reconnecting" : "Connecting");
    if (now.phase == Phase::kLoading || scene().pack == nullptr) return Translate("Loading");
    if (now.phase == Phase::kPlaying)
      return now.tick == Tick{} && ui_.session.playback() == nullptr
                 ? Translate("Waiting for players")
                 : "";
    if (!now.winner || *now.winner >= scene().pack->teams.size()) return Translate("Draw");
    if (now.team) return Translate(now.team == now.winner ? "Victory" : "Defeat");
    return fmt::format("{}: {}", Translate("Victory"),
                       Name("team", scene().pack->teams[*now.winner].name));
  }
};

// Why the sources that --watch follows do not bake.
class ErrorsPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Draw() override {
    constexpr size_t kMostLines = 10;  // The log has them all.
    if (ui_.source_errors.empty()) return;
    const std::vector<std::string> lines = absl::StrSplit(ui_.source_errors, '\n');
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(70, 14, 14, 240));
    Begin("errors", {0.5, 0}, {0, 130}, {900, 0}, ImGuiWindowFlags_NoInputs);
    ImGui::PushStyleColor(ImGuiCol_Text, kGold);
    ImGui::TextWrapped("%s", Translate("The sources have errors. Save a file to try again."));
    ImGui::PopStyleColor();
    for (const std::string& line : std::span(lines).first(std::min(lines.size(), kMostLines)))
      ImGui::TextWrapped("%s", line.c_str());
    if (lines.size() > kMostLines) ImGui::TextUnformatted("...");
    ImGui::End();
    ImGui::PopStyleColor();
  }
};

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

void AddStoryPanels(UiContext& ui) {
  ui.windows.Register({"replay", Layer::kFunction, PanelKind::kStandalone},
                      std::make_unique<ReplayPanel>(ui));
  ui.windows.Register({"messages", Layer::kTips, PanelKind::kStandalone},
                      std::make_unique<MessagesPanel>(ui));
  ui.windows.Register({"status", Layer::kTips, PanelKind::kStandalone},
                      std::make_unique<StatusPanel>(ui));
  ui.windows.Register({"cutscene", Layer::kGuide, PanelKind::kExclusive},
                      std::make_unique<CutscenePanel>(ui));
  ui.windows.Register({"errors", Layer::kTop, PanelKind::kPlain},
                      std::make_unique<ErrorsPanel>(ui));
}

}  // namespace phalanx::viewer
