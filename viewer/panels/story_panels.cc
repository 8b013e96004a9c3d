// The panels that tell what is happening: messages, cutscenes, the match's state and a replay's
// bar.

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "launch/summary.h"
#include "viewer/panels/desk.h"
#include "viewer/panels/words.h"

namespace phalanx::viewer {
namespace {

constexpr ImGuiWindowFlags kSeeThrough = ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoBackground;

class MessagesPanel final : public DeskPanel {
 public:
  using DeskPanel::DeskPanel;

  void Reconnected() override { notices_.emplace_back(desk_.clock, Say("Reconnected")); }

  void Draw() override {
    constexpr double kNoticeSeconds = 5;
    for (std::string& text : desk_.session.TakeNotices())
      notices_.emplace_back(desk_.clock, std::move(text));
    while (!notices_.empty() &&
           (notices_.size() > 4 || notices_[0].first < desk_.clock - kNoticeSeconds))
      notices_.pop_front();
    const Presentation& shown = desk_.presentation;
    const Art& art = desk_.session.art();
    if (!shown.camera && (!shown.lines.empty() || !notices_.empty())) {
      Begin("messages", {0, 0}, {10, 10}, {340, 0}, ImGuiWindowFlags_NoInputs);
      for (const StageLine& line : shown.lines) {
        ImGui::PushStyleColor(ImGuiCol_Text, line.objective ? kGold : kInk);
        ImGui::TextWrapped("%s", Spell(art, desk_.language, line).c_str());
        ImGui::PopStyleColor();
      }
      for (const auto& [time, text] : notices_) ImGui::TextWrapped("%s", text.c_str());
      ImGui::End();
    }
    if (shown.subtitle == nullptr) return;
    const Pack& pack = *scene().pack;
    const std::string_view text =
        shown.subtitle->key.count > 0
            ? art.Translate(pack.Read(shown.subtitle->key), desk_.language)
            : pack.Read(shown.subtitle->text);
    Begin("subtitle", {0.5, 1}, {0, shown.camera ? -12 : -150}, {1260, 44}, kSeeThrough);
    Write({630, 8}, std::string(text), 0.5F, desk_.canvas.large());
    ImGui::End();
  }

 private:
  std::deque<std::pair<double, std::string>> notices_;
};

// Open while a timeline has the camera.
class CutscenePanel final : public DeskPanel {
 public:
  using DeskPanel::DeskPanel;

  void Activate(Bindings& bindings) override {
    bindings[key::kEnter] = [this] { desk_.session.Skip(); };
  }

  void Draw() override {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled({}, {screen.x, Pixels(68)}, IM_COL32_BLACK);
    list.AddRectFilled({0, screen.y - Pixels(68)}, screen, IM_COL32_BLACK);
    if (!desk_.presentation.can_skip) return;
    Begin("skip", {1, 0}, {-14, 18}, {160, 34}, kSeeThrough);
    Write({150, 8}, Say("Enter skips"), 1, nullptr, IM_COL32(170, 166, 156, 255));
    ImGui::End();
  }
};

// Connecting, a failure, or the result.
class StatusPanel final : public DeskPanel {
 public:
  using DeskPanel::DeskPanel;

  void Draw() override {
    if (!desk_.failure.empty()) {
      Begin("failure", {0.5, 0.4}, {}, {560, 0});
      ImGui::TextWrapped("%s", desk_.failure.c_str());
      if (ImGui::Button(Say("Quit"))) desk_.quit = true;
      ImGui::End();
    } else if (const std::string headline = Headline(); !headline.empty()) {
      Begin("status", {0.5, 0.22}, {}, {380, 60}, ImGuiWindowFlags_NoInputs);
      Write({190, 16}, headline, 0.5F, desk_.canvas.large(), kGold);
      ImGui::End();
    }
  }

 private:
  std::string Headline() const {
    using Phase = Standing::Phase;
    const Standing& now = standing();
    if (now.phase == Phase::kConnecting)
      return Say(now.connections_lost > 0 ? "Reconnecting" : "Connecting");
    if (now.phase == Phase::kLoading || scene().pack == nullptr) return Say("Loading");
    if (now.phase == Phase::kPlaying)
      return now.tick == Tick{} && desk_.session.transport() == nullptr ? Say("Waiting for players")
                                                                        : "";
    if (!now.winner || *now.winner >= scene().pack->teams.size()) return Say("Draw");
    if (now.team) return Say(now.team == now.winner ? "Victory" : "Defeat");
    return fmt::format("{}: {}", Say("Victory"),
                       Name("team", scene().pack->teams[*now.winner].name));
  }
};

class ReplayPanel final : public DeskPanel {
 public:
  using DeskPanel::DeskPanel;

  void Activate(Bindings& bindings) override {
    Transport* transport = desk_.session.transport();
    if (transport == nullptr) return;
    bindings[' '] = [transport] { transport->paused = !transport->paused; };
    bindings[','] = [this] { StepBy(-1); };
    bindings['.'] = [this] { StepBy(1); };
    bindings['['] = [transport] { transport->speed = std::max(transport->speed / 2, 0.125F); };
    bindings[']'] = [transport] { transport->speed = std::min(transport->speed * 2, 16.F); };
    bindings[key::kHome] = [transport] { transport->seek = transport->first; };
    bindings['O'] = [this, transport] {
      const size_t next = transport->fog ? *transport->fog + 1 : 0;
      transport->fog = next < scene().pack->slots.size() ? std::optional(static_cast<uint8_t>(next))
                                                         : std::nullopt;
    };
  }

  void Draw() override {
    Transport* transport = desk_.session.transport();
    if (transport == nullptr) return;
    const Pack& pack = *scene().pack;
    Begin("replay", {0.5, 0}, {0, 48 + 10 * pack.teams.rows()}, {820, 46},
          ImGuiWindowFlags_NoScrollbar);
    const auto button = [this](const std::string& label, float width, int key) {
      ImGui::PushID(key);
      if (ImGui::Button((label + "###key").c_str(), {Pixels(width), 0})) desk_.windows.Send(key);
      ImGui::PopID();
      ImGui::SameLine(0, Pixels(4));
    };
    button(Say(transport->paused ? "Play" : "Pause"), 64, ' ');
    button("<", 28, ',');
    button(">", 28, '.');
    button("-", 28, '[');
    button(fmt::format("{:g}x +", transport->speed), 76, ']');
    button(
        transport->fog ? std::string(pack.Read(pack.slots[*transport->fog].name)) : Say("No fog"),
        76, 'O');
    const double rate = pack.rate().per_second;
    const std::string label =
        fmt::format("{} / {}   (%u)", FormatClock(standing().tick.count / rate),
                    FormatClock(transport->last.count / rate));
    Tick tick = standing().tick;
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderScalar("##scrub", ImGuiDataType_U32, &tick.count, &transport->first.count,
                        &transport->last.count, label.c_str(), ImGuiSliderFlags_NoInput);
    // While the bar is held the battle stays where it points.
    if (ImGui::IsItemActive()) transport->seek = tick;
    ImGui::End();
  }

 private:
  void StepBy(int ticks) {
    Transport& transport = *desk_.session.transport();
    transport.paused = true;
    const Tick from = transport.seek.value_or(standing().tick);
    if (ticks > 0 || from > transport.first) transport.seek = from + ticks;
  }
};

}  // namespace

void AddStoryPanels(Desk& desk) {
  desk.windows.Register({"replay", Layer::kFunction, PanelKind::kStandalone},
                        std::make_unique<ReplayPanel>(desk));
  desk.windows.Register({"messages", Layer::kTips, PanelKind::kStandalone},
                        std::make_unique<MessagesPanel>(desk));
  desk.windows.Register({"status", Layer::kTips, PanelKind::kStandalone},
                        std::make_unique<StatusPanel>(desk));
  desk.windows.Register({"cutscene", Layer::kGuide, PanelKind::kExclusive},
                        std::make_unique<CutscenePanel>(desk));
}

}  // namespace phalanx::viewer
