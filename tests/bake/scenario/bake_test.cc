#include "bake/scenario/bake.h"

#include <gmock/gmock.h>
#include <stb_image_write.h>

#include "launch/scenario.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string kMap = "[map]\nsize = [100, 60]\n";
const std::string kArmy = "[[army]]\nteam = 'red'\nunit = 'pike'\ncount = 30\nat = [20, 30]\n";

// Bakes over a tiny standard content of its own, so the expected values stand in this file.
class Bake : public testing::Test {
 protected:
  Bake() {
    folder_.Write("standard/units.csv",
                  "id,animations,health,speed\npike,foot,100,3.5\nbow,foot,60,4\n");
    folder_.Write("standard/animations.toml", "[foot]\nidle = ['stand']\n");
    folder_.Write("standard/clips/foot.toml", "[stand]\nseconds = 2\n");
  }

  absl::StatusOr<Pack> Try(const std::string& scenario, BakeOptions options = {}) const {
    options.standard_content = folder_.Path("standard");
    return BakeScenario(folder_.Write("s.toml", scenario), options, registry_);
  }

  Pack Baked(const std::string& scenario, const BakeOptions& options = {}) const {
    absl::StatusOr<Pack> pack = Try(scenario, options);
    if (!pack.ok()) throw std::runtime_error(Message(pack.status()));
    return *std::move(pack);
  }

  // With the scratch folder's name left out.
  std::string Errors(const std::string& scenario, const BakeOptions& options = {}) const {
    std::string text = Message(Try(scenario, options).status());
    for (size_t at = 0; (at = text.find(folder_.path())) != std::string::npos;)
      text.erase(at, folder_.path().size() + 1);
    return text;
  }

  std::string ModErrors(const std::string& file, const std::string& content) const {
    std::filesystem::remove_all(folder_.Path("mod"));
    folder_.Write("mod/" + file, content);
    return Errors("content = ['mod']\n" + kMap + kArmy);
  }

  ScratchFolder folder_;
  Registry registry_ = StandardRegistry();
};

TEST_F(Bake, TheLeastScenarioGetsATeamASlotAndDefaults) {
  const Pack pack = Baked(kMap + kArmy);
  EXPECT_EQ(pack.map[0].size(), (Vec2{100_fx, 60_fx}));
  EXPECT_EQ(pack.Read(pack.slots[pack.armies[0].slot].name), "red");
  EXPECT_EQ(pack.Read(pack.units[pack.armies[0].unit].name), "pike");
  EXPECT_EQ(pack.armies[0].at, (Vec2{20_fx, 30_fx}));
  EXPECT_FALSE(pack.armies[0].has_target);
  EXPECT_FALSE(pack.settings[0].has_seed);
  EXPECT_EQ(pack.settings[0].tick_rate, 30);
}

TEST_F(Bake, LaterLayersOverrideSingleCellsAndAddRows) {
  folder_.Write("mod/units.tsv",
                "id\thealth\tspeed\tanimations\nPike\t\t5\t\nbow\t1\t\t\n骑兵\t200\t8\tfoot\n");
  const Pack pack =
      Baked("content = ['mod']\n[units.bow]\nhealth = 2\nspeed = 6\n" + kMap + kArmy,
            {.overrides = {"units.bow.health=3", "army.1.facing=90", "seed=18446744073709551615"}});
  ASSERT_EQ(pack.units.size(), 3);
  EXPECT_EQ(pack.units[0].health, 100_fx);
  EXPECT_EQ(pack.units[0].speed, 5_fx);
  EXPECT_EQ(pack.units[1].health, 3_fx);
  EXPECT_EQ(pack.units[1].speed, 6_fx);
  EXPECT_EQ(pack.Read(pack.units[2].name), "骑兵");
  EXPECT_EQ(pack.armies[0].facing.raw, 65536 / 4);
  EXPECT_EQ(pack.settings[0].seed, UINT64_MAX);
}

TEST_F(Bake, ASpreadsheetsTableGivesTheSameBytesAsACleanOne) {
  const std::vector<uint8_t> clean = SavePack(Baked(kMap + kArmy));
  folder_.Write("standard/units.csv",
                "\uFEFFOur units;;;\r\n;;;\r\nSpeed;Health; ID "
                ";Animations\r\n3,5;100,00;pike;Foot\r\n4;60;\"bow\";foot\r\n;;;\r\n");
  EXPECT_EQ(SavePack(Baked(kArmy + "[Map]\nSize = [1e2, 60.0]\n")), clean);
}

TEST_F(Bake, ASliceReadsTheSameAsTablesAsListsAndInACell) {
  std::vector<std::vector<uint8_t>> packs;
  for (const auto& [file, text] : std::vector<std::pair<std::string, std::string>>{
           {"a/clips.toml",
            "stand.root_motion = [{at = 0, value = [0, 0, 0]}, {at = 1.5, value = [2, 0, 1]}]"},
           {"b/clips.toml", "stand.root_motion = [[0, [0, 0, 0]], [1.5, 2, 0, 1]]"},
           {"c/clips.csv", "id,root_motion\nstand,0:0:0:0 1.5:2:0:1\n"}}) {
    folder_.Write(file, text);
    const Pack pack =
        Baked(("content = ['" + file.substr(0, 1) + "']\n").append(kMap).append(kArmy));
    EXPECT_EQ(pack.path_keys[pack.clips[0].root_motion][1].value, (Vec3{2_fx, 0_fx, 1_fx}));
    packs.push_back(SavePack(pack));
  }
  EXPECT_EQ(packs[0], packs[1]);
  EXPECT_EQ(packs[0], packs[2]);
}

TEST_F(Bake, EqualAnimationSetsAreStoredOnce) {
  const Pack pack = Baked(
      "[animations]\ntwin.idle = ['stand']\nother = {idle = ['stand'], blend_speed = 2}\n"
      "[units]\npike.animations = 'other'\nbow.animations = 'twin'\n" +
      kMap + kArmy);
  ASSERT_EQ(pack.animations.size(), 2);
  EXPECT_EQ(pack.animations[pack.units[0].animations].blend_speed, 2_fx);
  EXPECT_EQ(pack.units[1].animations.index, 0);
}

TEST_F(Bake, AMapFilesFirstRowIsTheNorthernEdge) {
  folder_.Write("maps/m.map", "type octile\nheight 2\nwidth 3\nmap\n@..\n...\n");
  const std::array<uint8_t, 2> north_high = {255, 0};
  stbi_write_png(folder_.Path("h.png").c_str(), 1, 2, 1, north_high.data(), 1);
  const Pack pack = Baked(
      "[map]\nfile = 'maps\\m.map'\ncell_size = 20\nheightmap = 'h.png'\nheight = 8\n" + kArmy);
  EXPECT_EQ(pack.map[0].size(), (Vec2{60_fx, 40_fx}));
  EXPECT_THAT(pack.walls, ElementsAre(0, 0, 0, 1, 0, 0));
  EXPECT_THAT(pack.heights, ElementsAre(0_fx, 0_fx, 0_fx, 8_fx, 8_fx, 8_fx));
}

class Painting : public Bake {
 protected:
  Painting() {
    folder_.Write("standard/terrain.csv",
                  "id,letter,colour,foot,horse,cover,conceals\n"
                  "mud,S,110 85 50,0.5,0.25,,\nwoods,f,35 95 45,,,0.75,yes\n");
  }

  // A scenario on a grid of 3 by 2 cells.
  std::string OnGrid(int rules, const std::string& rows, const std::string& more = "") const {
    folder_.Write("m.map", "type octile\nheight 2\nwidth 3\nmap\n" + rows);
    return "rules = " + std::to_string(rules) + "\n" + kArmy +
           "[map]\nfile = 'm.map'\ncell_size = 20\n" + more;
  }
};

TEST_F(Painting, LettersOfEitherCasePaintTheirRowsOfTheTable) {
  const Pack pack = Baked(OnGrid(2, "SF@\n.sG\n"));
  EXPECT_THAT(pack.ground, ElementsAre(0, 1, 0, 1, 2, 0));
  EXPECT_THAT(pack.walls, ElementsAre(0, 0, 0, 0, 0, 1));
  EXPECT_THAT(pack.terrain[0].speed, ElementsAre(0.5_fx, 0.25_fx));
  EXPECT_THAT(pack.terrain[1].speed, ElementsAre(1_fx, 1_fx));
  EXPECT_THAT(pack.terrain[1].colour, ElementsAre(35, 95, 45));
  EXPECT_EQ(pack.terrain[1].cover, 0.75_fx);
  EXPECT_TRUE(pack.terrain[1].conceals);
  EXPECT_TRUE(Baked(OnGrid(2, "..@\n...\n")).ground.empty());
}

TEST_F(Painting, AWallsLetterInTheTableMakesItGround) {
  const Pack pack = Baked(OnGrid(2, "T.@\n...\n", "[terrain.woods]\nletter = 'T'\n"));
  EXPECT_THAT(pack.ground, ElementsAre(0, 0, 0, 2, 0, 0));
  EXPECT_THAT(pack.walls, ElementsAre(0, 0, 0, 0, 0, 1));
}

TEST_F(Painting, AnImagePaintsTheNearestColourOverTheLetters) {
  // Nearly woods, white and black; then transparent woods, exact mud, and nearly white.
  const std::array<uint8_t, 24> pixels = {40, 100, 40, 255, 255, 255, 255, 255, 0,   0,   0,   255,
                                          35, 95,  45, 0,   110, 85,  50,  255, 240, 240, 240, 255};
  stbi_write_png(folder_.Path("p.png").c_str(), 3, 2, 4, pixels.data(), 0);
  EXPECT_THAT(Baked(OnGrid(2, "SS.\n...\n", "paint = 'p.png'\n")).ground,
              ElementsAre(0, 1, 0, 2, 1, 0));
  EXPECT_THAT(
      Baked("rules = 2\n" + kArmy + "[map]\nsize = [120, 40]\ncell_size = 20\npaint = 'p.png'\n")
          .ground,
      ElementsAre(0, 0, 1, 1, 0, 0, 2, 2, 0, 0, 0, 0));
}

TEST_F(Painting, FaultsNameTheirCause) {
  const auto errors_with = [&](const std::string& more) {
    return Errors(OnGrid(2, "...\n...\n", more));
  };
  EXPECT_THAT(Errors(OnGrid(2, "...\n.X.\n")),
              AllOf(HasSubstr("m.map:6: column 2"), HasSubstr("terrain table (SF)")));
  EXPECT_THAT(errors_with("[terrain.bog]\nletter = 's'\ncolour = [1, 2, 3]\n"),
              HasSubstr("s.toml:11: letter 's' already paints another kind of ground, 'mud'"));
  EXPECT_THAT(errors_with("[terrain.mud]\nletter = 'SS'\n"), HasSubstr("one ASCII character"));
  EXPECT_THAT(errors_with("[terrain.bog]\nletter = 'B'\n"), HasSubstr("'colour' is missing"));
  EXPECT_THAT(errors_with("[terrain.mud]\nfoot = 0\n"), HasSubstr("foot '0' must be from 0.1"));
  EXPECT_THAT(errors_with("paint = 'm.map'\n"), HasSubstr("m.map: is not a PNG"));
  EXPECT_THAT(errors_with("paint = 'gone.png'\n"), HasSubstr("gone.png"));
}

TEST_F(Painting, UnderRules1SwampIsPlainAndTheRestNamesRules2) {
  std::filesystem::remove(folder_.Path("standard/terrain.csv"));
  const Pack pack = Baked(OnGrid(1, "S.@\n...\n"));
  EXPECT_TRUE(pack.ground.empty());
  EXPECT_THAT(pack.walls, ElementsAre(0, 0, 0, 0, 0, 1));
  EXPECT_THAT(Errors(OnGrid(1, "F..\n...\n")), HasSubstr("`rules = 2`"));
  for (const char* more : {"paint = 'p.png'\n", "[terrain.bog]\ncolour = [1, 2, 3]\n",
                           "[units.pike]\nmovement = 'horse'\n"}) {
    EXPECT_THAT(Errors(OnGrid(1, "...\n...\n", more)), HasSubstr("needs `rules = 2`")) << more;
  }
  EXPECT_THAT(ModErrors("units.csv", "id,movement\npike,horse\n"),
              AllOf(HasSubstr("mod/units.csv:"), HasSubstr("'movement' needs `rules = 2`")));
  EXPECT_THAT(ModErrors("terrain.csv", "id,colour\nbog,1 2 3\n"),
              HasSubstr("'terrain' needs `rules = 2`"));
  // Beside other tables the file is ignored, as release 1.0 ignored it.
  folder_.Write("mod/units.csv", "id,health\npike,5\n");
  EXPECT_TRUE(Baked("content = ['mod']\n" + kMap + kArmy).terrain.empty());
}

TEST_F(Painting, TheStandardContentMakesSwampMudFromRules2) {
  const auto bake = [&](int rules) {
    std::string scenario = OnGrid(rules, "S..\n...\n");
    scenario.replace(scenario.find("pike"), 4, "archer");
    return LoadScenario({folder_.Write("s.toml", scenario)}, registry_).value();
  };
  EXPECT_TRUE(bake(1)->ground.empty());
  const auto pack = bake(2);
  EXPECT_EQ(pack->Read(pack->terrain[pack->ground[3] - 1].name), "mud");
}

TEST_F(Bake, FourTimesTheAgentsDoubleEveryLength) {
  const Pack pack = Baked(kMap + kArmy + "columns = 5\ntarget = [80, 10]\n", {.agents = 120});
  EXPECT_EQ(pack.map[0].size(), (Vec2{200_fx, 120_fx}));
  EXPECT_EQ(pack.armies[0].at, (Vec2{40_fx, 60_fx}));
  EXPECT_EQ(pack.armies[0].target, (Vec2{160_fx, 20_fx}));
  EXPECT_EQ(pack.armies[0].columns, 10);
}

TEST_F(Bake, ScalingGivesExactlyTheAgentsAskedForAndKeepsEveryArmy) {
  const std::string scenario =
      kMap + "[[slot]]\nteam = 'red'\nhero = 'bow'\n" + kArmy +
      "[[army]]\nteam = 'blue'\nunit = 'bow'\ncount = 1\nat = [100, 60]\n" + kArmy;
  for (const uint32_t agents : {4, 5, 17, 62, 1001, 99'999}) {
    EXPECT_EQ(Baked(scenario, {.agents = agents}).AgentCapacity(), agents);
  }
  EXPECT_THAT(Errors(scenario, {.agents = 3}), HasSubstr("needs at least 4"));
  EXPECT_THAT(Errors(scenario, {.agents = 2'000'000}), HasSubstr("limit of 8192 m"));
}

TEST_F(Bake, ScalingLeavesEqualTeamsEqual) {
  const std::string blue = "[[army]]\nteam = 'blue'\nunit = 'pike'\ncount = 30\nat = [80, 30]\n";
  const Pack pack = Baked(kMap + kArmy + kArmy + blue + blue, {.agents = 102});
  EXPECT_EQ(pack.armies[0].count + pack.armies[1].count, 51);
}

TEST_F(Bake, AVectorOnTheCommandLineTakesCommasOrSpaces) {
  for (const char* setting : {"army.1.at=3,4", "army.1.at=3 4", "army.1.at=[3, 4]"}) {
    EXPECT_EQ(Baked(kMap + kArmy, {.overrides = {setting}}).armies[0].at, (Vec2{3_fx, 4_fx}));
  }
}

TEST_F(Bake, EveryErrorComesAtOnceWithItsLineAndTheNearestName) {
  EXPECT_EQ(Errors("tick_rte = 20\ntime_limit = 1.5\n" + kMap +
                   "[[army]]\nteam = 'red'\nunit = 'pkie'\ncuont = 3\nat = [1]\norder = 'atack'\n"),
            "6 errors:\n"
            "s.toml:1: there is no key 'tick_rte'; did you mean 'tick_rate'?\n"
            "s.toml:2: time_limit '1.5' must be a whole number\n"
            "s.toml:8: there is no key 'cuont'; did you mean 'count'?\n"
            "s.toml:7: unit 'pkie' is not one of the units; did you mean 'pike'?\n"
            "s.toml:9: at takes 2 values, not 1\n"
            "s.toml:10: order 'atack' is not known; did you mean 'attack'?");
}

TEST_F(Bake, TheCoresOwnChecksAreGivenALine) {
  EXPECT_THAT(Errors(kMap + kArmy + "target = [101, 0]\n"),
              testing::StartsWith("s.toml:8: target is outside the map"));
}

TEST_F(Bake, LimitsAreRefusedByName) {
  const std::string million =
      "[[army]]\nteam = 'red'\nunit = 'pike'\ncount = 1000001\nat = [1, 1]\n";
  EXPECT_THAT(Errors(kMap + million + million),
              AllOf(HasSubstr("2000002 agents"), HasSubstr("limit is 2000000")));
  EXPECT_THAT(Errors("[map]\nsize = [8193, 10]\n" + kArmy), HasSubstr("limit of 8192"));
  EXPECT_THAT(Errors("[map]\nsize = [5000, 50]\ncell_size = 1\n" + kArmy), HasSubstr("4096 cells"));
  EXPECT_EQ(Baked("[map]\nsize = [5000, 50]\n" + kArmy).map[0].cell_size, 2_fx);
  std::string teams = kMap + kArmy;
  for (int i = 0; i < 16; ++i) teams += "[[slot]]\nteam = 't" + std::to_string(i) + "'\n";
  EXPECT_THAT(Errors(teams), HasSubstr("limit of 16 teams"));
}

TEST_F(Bake, FaultsInAModNameTheirPlace) {
  EXPECT_EQ(ModErrors("units.csv", "id,health\nbow,1\nBow,2\n"),
            "mod/units.csv:3: the id 'Bow' is already used at mod/units.csv:2");
  EXPECT_THAT(ModErrors("units.csv", "id,health\nnew,1\n"),
              HasSubstr("mod/units.csv:2: 'animations' is missing"));
  EXPECT_THAT(ModErrors("units.csv", "id,health\nbow,\"1,234\"\n"),
              HasSubstr("fraction or thousands"));
  EXPECT_EQ(ModErrors("unit.csv", "id\n"),
            "mod/unit.csv: there is no table 'unit'; did you mean 'units'?");
  EXPECT_THAT(ModErrors("skills.csv", "id\n```\n"),
              HasSubstr("skills.csv:2: '```' cannot be an id"));
  EXPECT_THAT(ModErrors("readme.md", ""), HasSubstr("s.toml:1: the folder mod has no tables"));
  EXPECT_THAT(ModErrors("animations.toml", "[foot]\nhit = 'stand stand stand stand stand stand'"),
              HasSubstr("animations.toml:2: hit has 6 entries, and takes at most 5"));
  EXPECT_THAT(ModErrors("animations.toml", "[foot]\nhit = ['stnad']"),
              HasSubstr("animations.toml:2: clip 'stnad'"));
  EXPECT_THAT(ModErrors("sources.toml", "[s]\ntype = 'move_to'\ntime_curve = []"),
              HasSubstr("sources.toml:3: time_curve has 0 entries"));
}

TEST_F(Bake, AModCannotReachOutsideItsFolder) {
  std::filesystem::create_directory(folder_.Path("mod"));
  std::filesystem::create_symlink(folder_.Write("elsewhere.csv", "id\n"),
                                  folder_.Path("mod/units.csv"));
  EXPECT_THAT(Errors("content = ['mod']\n" + kMap + kArmy), HasSubstr("leaves its content folder"));
}

TEST_F(Bake, SlipsThatWouldStillRunAreErrors) {
  EXPECT_THAT(Errors(kMap + kArmy + "[[slot]]\nteam = 'rde'\n"),
              HasSubstr("s.toml:9: the team 'rde' has no army"));
  EXPECT_THAT(Errors(kMap + kArmy, {.overrides = {"units.pke.health=1"}}),
              HasSubstr("did you mean 'pike'?"));
  EXPECT_EQ(Errors(kMap + kArmy, {.overrides = {"units.pike.helth=1"}}),
            "--set units.pike.helth=1: there is no key 'helth'; did you mean 'health'?");
  EXPECT_THAT(Errors(kMap + kArmy, {.overrides = {"units.pike=1"}}),
              HasSubstr("must name one value"));
  EXPECT_THAT(Errors("[map]\nfile = 'gone.map'\n" + kArmy),
              HasSubstr("s.toml:2: gone.map: there is no such file"));
  EXPECT_THAT(Errors("format = 2\n"), HasSubstr("reads format 1"));
  EXPECT_THAT(Errors(""), AllOf(HasSubstr("has no [map]"), HasSubstr("add an [[army]]")));
}

}  // namespace
}  // namespace phalanx
