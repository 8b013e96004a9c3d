// The first byte names a file of a scenario with a mod, and its text follows.

#include <array>
#include <filesystem>

#include "bake/read/languages.h"
#include "bake/scenario/bake.h"
#include "io/file.h"
#include "tests/fuzz/targets/battles.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/io/scratch_folder.h"

namespace phalanx::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kScenario = R"(rules = 2
content = ["mod"]
map = { size = [30, 20] }
reserve = 8
resource = [{ name = "gold", start = 20, income = 1 }]
slot = [{ name = "one", team = "red", hero = "hero", respawn = 1 },
        { team = "blue", commander = "standard" }]
structure = [{ type = "tower", team = "blue", from = [20, 2], to = [24, 6] }]
actions.train = { aim = "structure", at = ["tower"], price = { gold = 5 }, spawn = { unit = "mage", count = 2 } }
gate = [{ name = "door", from = [1, 1], to = [2, 3] }]
army = [{ team = "red", unit = "swordsman", count = 3, at = [13, 10], formation = "wedge" },
        { team = "blue", unit = "mage", count = 2, at = [15, 10], facing = 180, order = "hold" }]
units.mage.speed = 2.5
)";

// Each but the scenario starts as the standard content's own.
constexpr std::array kTableFiles = {"battle.toml",
                                    "units.csv",
                                    "skills.csv",
                                    "effects.csv",
                                    "buffs.csv",
                                    "sources.toml",
                                    "clips.toml",
                                    "animations.toml",
                                    "trees/units.xml",
                                    "languages/zh.csv",
                                    "trees/auto_battle.xml",
                                    "terrain.csv",
                                    "structures.csv",
                                    "counters.csv",
                                    "projectiles.csv",
                                    "trees/commander.xml"};

// The standard content, less the pose database, which takes far longer to bake than all the rest.
struct ModFixture {
  ModFixture() {
    fs::copy(SourcePath("content"), folder.Path("standard"), fs::copy_options::recursive);
    for (const char* part : {"models", "databases.toml", "matchers.toml", "schemas.toml"})
      fs::remove_all(folder.Path("standard/") + part);
    folder.Write("mod/matchers.toml", "# A mod must have a table.\n");
  }

  ScratchFolder folder;
  BakeOptions options{folder.Path("standard"), {}, {"units.hero.matcher=none"}};
};

}  // namespace

bool FeedTables(View input) {
  static const ModFixture workshop;
  const auto [kind, text] = SoleRecord(input);
  const std::string name = kTableFiles[kind % kTableFiles.size()];
  const std::string scenario = workshop.folder.Write(kTableFiles[0], kScenario);
  const std::string path = workshop.folder.Write(name == kTableFiles[0] ? name : "mod/" + name,
                                                 std::string(text.begin(), text.end()));
  Diagnostics diagnostics;
  if (name.starts_with("languages")) {
    BakeLanguages(std::array{workshop.folder.Path("mod")}, diagnostics);
  } else if (auto pack = BakeScenario(scenario, workshop.options, Standard()); pack.ok()) {
    TryOut(*std::move(pack), 20);
  } else {
    diagnostics.Add(pack.status());
  }
  fs::remove(path);
  return diagnostics.ok();
}

std::vector<Bytes> TableSeeds() {
  std::vector<Bytes> seeds = {
      SoleInput(0, AsBytes(kScenario)),
      SoleInput(0, AsBytes("fog = true\n" + std::string(kScenario))),
      SoleInput(1, AsBytes("\xEF\xBB\xBFUnits\r\n\r\nID;Speed;Skills\r\nmage;\"2,5\";blast\r\n")),
      SoleInput(1, AsBytes(std::string_view("\xFF\xFEi\0d\0\t\0c\0o\0s\0t\0\n\0", 18)))};
  for (size_t file = 1; file < kTableFiles.size(); ++file) {
    seeds.push_back(SoleInput(static_cast<uint8_t>(file),
                              SourceFile(std::string("content/") + kTableFiles[file])));
  }
  return seeds;
}

}  // namespace phalanx::fuzz
