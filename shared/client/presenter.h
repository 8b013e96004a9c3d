#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "client/server_clock.h"
#include "client/timeline_frame.h"
#include "stream/staging.h"

namespace phalanx {

class Art;

// A script's message with its arguments in place. An argument is never searched for marks.
std::string Spell(const Art& art, std::string_view language, const StageLine& line);

// All that a script has to show at one moment.
struct Presentation : TimelineFrame {
  std::vector<StageLine> lines;
  bool can_skip = false;
};

// Turns stagings into frames. It is the same for every source of them:
//   presenter.Update(*client.pack(), client.staging(), client.DrawnTime());
//   presenter.Update(world.pack(), StagingOf(world.state()), {world.tick(), fraction});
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

  // A staging that is ahead of `time` waits for it. The result lasts until the next call, and no
  // longer than the pack.
  const Presentation& Update(const Pack& pack, const Staging& staging, TickTime time);

  // Gives the player back the camera. Returns the timelines that it hid: send a SkipCommand for
  // each, and they end for everyone once every player has done so.
  std::vector<Ref<Timeline>> Skip();

 private:
  void Hear(const Staging& staging, Tick now);
  void Show(const Pack& pack, StageTimeline one, TickTime time);

  Loader loader_;
  std::map<Ref<Timeline>, uint32_t> loading_;
  std::deque<Staging> stagings_;  // The one in force, and those to come.
  std::vector<StageTimeline> shown_;
  std::vector<StageTimeline> skippable_;
  std::vector<StageTimeline> skipped_;
  Presentation presentation_;
};

}  // namespace phalanx
