#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "net/datagram.h"
#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {
namespace {

// Graphs of the round trip, the bandwidth, corrections and the frame rate.
class NetworkPanel final : public UiPanel {
 public:
  using UiPanel::UiPanel;

  void Load() override { Restart(); }
  void Reconnected() override { Restart(); }
  void LeftMatch() override { Restart(); }

  void Draw() override {
    ++frames_;
    // UiContext::clock cuts long frames short, which would overstate every rate.
    const float passed = std::chrono::duration<float>(SteadyUnixTime() - sampled_).count();
    if (passed >= 0.25F) {
      const SessionStatus& now = status();
      const std::array<float, 4> values = {
          now.round_trip_ms, static_cast<float>(now.bytes_received - bytes_) * 0.008F / passed,
          static_cast<float>(now.corrections - corrections_), static_cast<float>(frames_) / passed};
      for (size_t i = 0; i < values.size(); ++i) {
        std::shift_left(graphs_[i].begin(), graphs_[i].end(), 1);
        graphs_[i].back() = values[i];
      }
      Mark();
    }
    Begin("network", {0, 0.5}, {10, 0}, {270, 0});
    const std::array labels = {
        fmt::format("{}  {:.0f} ms", Translate("Round trip"), status().round_trip_ms),
        fmt::format("{}  {:.0f} kbit/s", Translate("Bandwidth"), graphs_[1].back()),
        fmt::format("{}  {}", Translate("Corrections"), status().corrections),
        fmt::format("{}  {:.1f}/s", Translate("Frames"), graphs_[3].back())};
    for (size_t i = 0; i < labels.size(); ++i) {
      ImGui::TextUnformatted(labels[i].c_str());
      ImGui::PushID(static_cast<int>(i));
      ImGui::PlotLines("##graph", graphs_[i].data(), kSamples, 0, nullptr, 0,
                       std::max(std::ranges::max(graphs_[i]) * 1.2F, 1.F),
                       {Pixels(250), Pixels(40)});
      ImGui::PopID();
    }
    ImGui::End();
  }

 private:
  static constexpr int kSamples = 120;

  void Restart() {
    graphs_ = {};
    Mark();
  }

  void Mark() {
    sampled_ = SteadyUnixTime();
    bytes_ = status().bytes_received;
    corrections_ = status().corrections;
    frames_ = 0;
  }

  std::array<std::array<float, kSamples>, 4> graphs_{};
  NetTime sampled_{};
  uint64_t bytes_ = 0;
  uint64_t corrections_ = 0;
  int frames_ = 0;
};

}  // namespace

void AddNetworkPanel(UiContext& ui) {
  ui.windows.Register({"network", Layer::kFunction}, std::make_unique<NetworkPanel>(ui));
}

}  // namespace phalanx::viewer
