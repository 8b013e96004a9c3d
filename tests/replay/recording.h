#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

#include "launch/scenario.h"
#include "replay/playback.h"
#include "replay/recorder.h"
#include "replay/verify.h"
#include "sim/core/registry.h"
#include "sim/core/standard_commands.h"
#include "sim/standard_registry.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {

// A small fight with a steered hero, and the means to record and verify it.
class Recording : public testing::Test {
 protected:
  static constexpr uint64_t kSeed = 7;

  Recording() {
    const std::string scenario = folder_.Write("s.toml", R"(
      map.size = [30, 20]
      slot = [{team = "red", hero = "hero"}]
      army = [{team = "red", unit = "swordsman", count = 3, at = [12, 10]},
              {team = "blue", unit = "spearman", count = 3, at = [16, 10], facing = 180}])");
    pack_ = LoadScenario({scenario}, registry_).value();
    world_ = std::make_unique<World>(pack_, registry_, kSeed);
  }

  static std::vector<Command> CommandsFor(Tick tick) {
    if (tick.count % 4 == 0) return {};
    return {InputCommand(0, {.direction = Direction(Angle::FromRaw(tick.count * 999)) / 2})};
  }

  void Play(Recorder& recorder, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; ++i) {
      const std::vector<Command> commands = CommandsFor(world_->tick() + 1);
      world_->Advance(commands);
      recorder.Record(commands, *world_);
    }
  }

  // Records a whole file and gives its bytes.
  std::string Record(uint32_t ticks, const RecorderOptions& options) {
    const auto recorder = Recorder::Create(path_, IfExists::kReplace, *world_, options).value();
    Play(*recorder, ticks);
    EXPECT_TRUE(recorder->Finish(*world_).ok());
    return folder_.Read("r.phr");
  }

  Verification Verify(const VerifyOptions& options = {}) const {
    return VerifyReplay(path_, registry_, options).value();
  }

  Verification VerifyBytes(std::string_view bytes, const VerifyOptions& options = {}) const {
    folder_.Write("r.phr", bytes);
    return Verify(options);
  }

  // The hash of a tick, by playing straight to it with no recording.
  uint64_t TrueHash(uint32_t tick) const {
    World world(pack_, registry_, kSeed);
    while (world.tick().count < tick) world.Advance(CommandsFor(world.tick() + 1));
    return world.hash();
  }

  ScratchFolder folder_;
  std::string path_ = folder_.Path("r.phr");
  Registry registry_ = StandardRegistry();
  std::shared_ptr<const Pack> pack_;
  std::unique_ptr<World> world_;
};

}  // namespace phalanx
