#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "client/server_clock.h"
#include "client/timeline_frame.h"
#include "stream/script_display.h"

namespace phalanx {

class Art;

// Translates a script's message and fills in its arguments. Placeholders within an argument are not
// expanded.
std::string FormatLine(const Art& art, std::string_view language, const DisplayLine& line);

struct ShownMarker {
  uint32_t id = 0;
  Vec3 at;  // On the ground, or at the agent's feet.
  bool on_agent = false;
};

// All that a script has to show at one moment.
struct Presentation : TimelineFrame {
  std::vector<DisplayLine> lines;
  std::vector<ShownMarker> markers;
  // What the playing timelines, and then the coming ones, need and the client lacks. Until it has a
  // timeline's assets it shows none of it, and black if that timeline has a camera.
  std::vector<TimelineAsset> wanted;
  bool can_skip = false;
};

// Turns a script's messages and timelines into what to show in each frame, for a client or a world:
//   presenter.Update(*client.pack(), client.script_display(), client.DrawnTime());
//   presenter.Update(world.pack(), ScriptDisplayOf(world.state()), {world.tick(), fraction});
class Presenter {
 public:
  // Whether the client has an asset. With none given, it has them all.
  using IsLoaded = std::function<bool(const TimelineAsset&)>;

  explicit Presenter(IsLoaded is_loaded = {}) : is_loaded_(std::move(is_loaded)) {}

  // A display from a tick after `time` is held until then. The result lasts until the next call,
  // and no longer than the pack.
  const Presentation& Update(const Pack& pack, const ScriptDisplay& display, TickTime time);

  // Gives the player back the camera. Returns the timelines that it hid: send a SkipCommand for
  // each, and they end for everyone once every player has done so.
  std::vector<Ref<Timeline>> Skip();

 private:
  void Enqueue(const ScriptDisplay& display, Tick now);
  // Notes the assets that a timeline still needs, and says whether there are none.
  bool Want(const Pack& pack, Ref<Timeline> timeline);
  void WantComing(const Pack& pack, const ScriptDisplay& display);
  void Show(const Pack& pack, DisplayTimeline one, TickTime time);

  IsLoaded is_loaded_;
  std::deque<ScriptDisplay> displays_;  // The one in force, and those to come.
  std::vector<DisplayTimeline> skippable_;
  std::vector<DisplayTimeline> skipped_;
  Presentation presentation_;
};

}  // namespace phalanx
