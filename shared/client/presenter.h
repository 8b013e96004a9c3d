#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "client/server_clock.h"
#include "client/timeline_frame.h"
#include "stream/script_display.h"

namespace phalanx {

class Art;

// Translates a script's message and fills in its arguments. Placeholders within an argument are not
// expanded.
std::string FormatLine(const Art& art, std::string_view language, const DisplayLine& line);

// All that a script has to show at one moment.
struct Presentation : TimelineFrame {
  std::vector<DisplayLine> lines;
  bool can_skip = false;
};

// Turns a script's messages and timelines into what to show in each frame, for a client or a world:
//   presenter.Update(*client.pack(), client.script_display(), client.DrawnTime());
//   presenter.Update(world.pack(), ScriptDisplayOf(world.state()), {world.tick(), fraction});
class Presenter {
 public:
  enum class Readiness : uint8_t { kIdle, kPreparing, kReady, kPlaying };

  // Starts loading what a timeline's cues and effects need, and returns how many assets are still
  // to come. Each is then reported with AssetLoaded.
  using Loader = std::function<uint32_t(const Pack&, Ref<Timeline>)>;

  explicit Presenter(Loader loader = {}) : loader_(std::move(loader)) {}

  // Update does this for each timeline that starts and for its next. Calling it earlier, in the
  // lobby, saves missing the first seconds: the battle's clock waits for nobody.
  void Prepare(const Pack& pack, Ref<Timeline> timeline);
  void AssetLoaded(Ref<Timeline> timeline);
  Readiness ReadinessOf(Ref<Timeline> timeline) const;

  // A display from a tick after `time` is held until then. The result lasts until the next call,
  // and no longer than the pack.
  const Presentation& Update(const Pack& pack, const ScriptDisplay& display, TickTime time);

  // Gives the player back the camera. Returns the timelines that it hid: send a SkipCommand for
  // each, and they end for everyone once every player has done so.
  std::vector<Ref<Timeline>> Skip();

 private:
  void Enqueue(const ScriptDisplay& display, Tick now);
  void Show(const Pack& pack, DisplayTimeline one, TickTime time);

  Loader loader_;
  std::map<Ref<Timeline>, uint32_t> loading_;
  std::deque<ScriptDisplay> displays_;  // The one in force, and those to come.
  std::vector<DisplayTimeline> shown_;
  std::vector<DisplayTimeline> skippable_;
  std::vector<DisplayTimeline> skipped_;
  Presentation presentation_;
};

}  // namespace phalanx
