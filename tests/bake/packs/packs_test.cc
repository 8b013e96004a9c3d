#include <nlohmann/json.hpp>

#include "assets/name_index.h"
#include "bake/packs/cache.h"
#include "builds/pack_folder.h"
#include "tests/bake/mod_fixture.h"

namespace phalanx {
namespace {

using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

TEST(Names, HashOverUtf16AndCollisionsAreToldApart) {
  EXPECT_EQ(HashName("ab"), 97 * 33 + 98);
  EXPECT_EQ(HashName("é剑"), 0xE9 * 33 + 0x5251);
  EXPECT_EQ(HashName("😀"), 0xD83D * 33 + 0xDE00);
  ASSERT_EQ(HashName("ab"), HashName("bA"));
  const NameIndex index({"bA", "z", "ab"});
  EXPECT_EQ(index.Find("ab"), 2);
  EXPECT_EQ(index.Find("bA"), 0);
  EXPECT_EQ(index.Find("c "), std::nullopt);  // The same hash again.
}

TEST(PackFiles, ACutOneAndAPathThatLeavesItsFolderAreRefused) {
  const auto sealed = [](const std::string& name) {
    const Asset asset{name, std::vector<uint8_t>(5000, 7)};
    return SealPack(std::array{&asset});
  };
  const std::vector<uint8_t> whole = sealed("files/a");
  EXPECT_LT(whole.size(), 1000);
  std::vector<Asset> assets;
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_NE(OpenPack(std::span(whole).first(size), assets), std::nullopt);
  for (const char* name : {"files/../../a", "/etc/a", "c:/a", "a\\..\\b", ".."})
    EXPECT_THAT(OpenPack(sealed(name), assets).value_or(""), HasSubstr("leaves its folder"))
        << name;
  ASSERT_EQ(OpenPack(whole, assets), std::nullopt);
  EXPECT_EQ(assets.at(0).bytes, std::vector<uint8_t>(5000, 7));
}

class Packs : public ModFixture {
 protected:
  Packs() { Do("phalanx content init mod"); }

  // The names of the packs that a build writes.
  std::vector<std::string> Build() const {
    std::vector<std::string> written;
    const auto report = nlohmann::json::parse(Do("phalanx content build mod -o out --json"));
    for (const nlohmann::json& pack : report["packs"]) {
      if (pack["written"]) written.push_back(pack["name"]);
    }
    return written;
  }

  void Edit(const std::string& file, const std::string& from, const std::string& to) const {
    folder_.Write(file, Replaced(folder_.Read(file), from, to));
  }

  PackEntry Entry(const std::string& name) const {
    const Manifest manifest = ReadManifest(folder_.Path("out")).value();
    const auto entry = std::ranges::find(manifest, name, &PackEntry::name);
    return entry != manifest.end() ? *entry : PackEntry{};
  }
};

TEST_F(Packs, ARebuildWritesOnlyWhatChangedAndRemovesOnlyItsOwn) {
  const size_t packs = Build().size();
  const std::string first = folder_.Read("out/manifest.json");
  folder_.Write("out/0123456789abcdef.pack", "not this build's");
  EXPECT_THAT(Build(), IsEmpty());
  Edit("mod/units.csv", "180", "190");
  EXPECT_THAT(Build(), ElementsAre("tables"));
  EXPECT_EQ(Do("ls out | wc -l"), std::to_string(packs + 2) + "\n");
  EXPECT_EQ(Do("phalanx run out --ticks 20 --json"),
            Do("phalanx run mod/scenarios/duel.toml --ticks 20 --json"));
  Edit("mod/units.csv", "190", "180");
  Do("rm -r .cache");
  Build();
  EXPECT_EQ(folder_.Read("out/manifest.json"), first);
}

TEST_F(Packs, TheCacheNeverGivesAFigureWhoseModelOrSettingsHaveChanged) {
  folder_.Write("mod/models/walk.bvh", kWalkBvh);
  folder_.Write("mod/models/guard.toml", "file = 'walk.bvh'\n");
  Build();
  Edit("mod/models/walk.bvh", "0 80 0", "0 70 0");
  EXPECT_THAT(Build(), ElementsAre("figures/guard"));
  Edit("mod/models/guard.toml", "\n", "\nturn = 90\n");
  EXPECT_THAT(Build(), ElementsAre("figures/guard"));
}

TEST_F(Packs, AFullCacheLosesItsOldestFilesButNoneThatIsRecentOrAnothers) {
  Do(R"(mkdir full; cd full
    add() { printf 0123456789 >$1; touch -d "$2 days ago" $1; }
    add notes.pack 40; add 000000000000000a.pack 30; add 000000000000000b.pack 20
    add 000000000000000c.pack 1)");
  PruneCache(folder_.Path("full"), 20);
  EXPECT_EQ(Do("ls full"), "000000000000000b.pack\n000000000000000c.pack\nnotes.pack\n");
  PruneCache(folder_.Path("full"), 0);
  EXPECT_EQ(Do("ls full"), "000000000000000c.pack\nnotes.pack\n");
}

TEST_F(Packs, ALetterAndItsAccentGiveOnePackHoweverTheyAreStored) {
  folder_.Write("mod/languages/fr.csv", "key,text\nunit.guard,\u00E9lite\n");
  Build();
  Edit("mod/languages/fr.csv", "\u00E9", "e\u0301");
  EXPECT_THAT(Build(), IsEmpty());
}

TEST_F(Packs, WhatOneRootNeedsJoinsItAndWhatTwoNeedStandsAlone) {
  Do("cd mod; mkdir ui; for f in a.json b.json c.json own.png font.ttf; do echo $f >ui/$f; done;"
     "sed s/200/150/ scenarios/duel.toml >scenarios/other.toml");
  folder_.Write("mod/packs.toml", R"(
    root = [{ files = "ui/*.json", action = "copy" }, { files = "ui/c.json", action = "skip" }]
    needs = { "ui/a.json" = ["ui/own.png", "ui/font.ttf"], "ui/b.json" = ["ui/font.ttf"] })");
  const std::vector<std::string> written = Build();
  EXPECT_EQ(std::ranges::count(written, "tables"), 1);
  EXPECT_EQ(std::ranges::count(written, "files/ui/c.json"), 0);
  EXPECT_THAT(Entry("files/ui/a.json").assets, ElementsAre("files/ui/a.json", "files/ui/own.png"));
  EXPECT_THAT(Entry("files/ui/b.json").dependencies, ElementsAre(Entry("files/ui/font.ttf").hash));
  EXPECT_THAT(Shell("phalanx run out").err, HasSubstr("has 2 scenarios, so name one"));
  EXPECT_THAT(Do("phalanx run out/other --ticks 1 --json"), HasSubstr("\"agents\":250"));
  const Baked baked = BakeTheMod();
  EXPECT_EQ(baked.art.File("ui/font.ttf")->size(), 9);
}

TEST_F(Packs, AFilterPutsAllThatItMatchesInOneNamedPack) {
  Do("cd mod; mkdir fx; for f in a.glsl b.glsl c.glsl lib.inc menu.json; do echo $f >fx/$f; done");
  folder_.Write("mod/packs.toml", R"(
    root = [{ files = "fx/*.glsl", action = "copy", pack = "shaders" },
            { files = ["fx/c.glsl", "fx/menu.json"], action = "copy" }]
    needs = { "fx/a.glsl" = ["fx/b.glsl", "fx/lib.inc"], "fx/menu.json" = ["fx/b.glsl"] })");
  Build();
  EXPECT_THAT(Entry("packs/shaders").assets,
              testing::UnorderedElementsAre("packs/shaders", "files/fx/a.glsl", "files/fx/b.glsl",
                                            "files/fx/lib.inc"));
  EXPECT_THAT(Entry("files/fx/c.glsl").assets, ElementsAre("files/fx/c.glsl"));
  EXPECT_THAT(Entry("files/fx/menu.json").dependencies, ElementsAre(Entry("packs/shaders").hash));
  const Baked baked = BakeTheMod();
  EXPECT_EQ(baked.art.File("fx/b.glsl")->size(), 7);
  Edit("mod/packs.toml", "\"shaders\"", "\"../up\"");
  EXPECT_THAT(Shell("phalanx content check mod").err,
              HasSubstr("packs.toml:2: pack takes a plain name"));
}

TEST_F(Packs, AScenarioHasOnlyTheFiguresThatItCanShow) {
  const auto figures = [&](const std::string& keys, const std::string& script = "") {
    folder_.Write("s.script", script);
    folder_.Write("s.toml", keys + R"(
      script = "s.script"
      map.size = [50, 50]
      army = [{ team = "red", unit = "archer", count = 1, at = [5, 5] }])");
    const auto report = nlohmann::json::parse(Do("phalanx content build s.toml -o out --json"));
    std::string names;
    for (const nlohmann::json& pack : report["packs"]) {
      if (const std::string name = pack["name"]; name.starts_with("figures/"))
        names.append(name, 7);
    }
    return names;
  };
  const std::string all = "/archer/catapult/cavalry/familiar/hero/mage/ram/spearman/swordsman";
  EXPECT_EQ(figures("rules = 2"), "/archer");
  EXPECT_EQ(
      figures(
          "rules = 2\nbuffs.wolf = { duration = 1, becomes = 'ram' }\neffects.arrow.buff = 'wolf'"),
      "/archer/ram");
  EXPECT_EQ(figures("rules = 2\nactions.train = { aim = 'point', spawn.unit = 'mage' }"),
            "/archer/mage");
  EXPECT_EQ(figures("rules = 2", "on start\nspawn red, cavalry, 1, (5, 5)\nend"),
            "/archer/cavalry");
  EXPECT_EQ(figures("rules = 2\ntables.waves = { who = 'unit' }\nwaves.first.who = 'hero'",
                    "on start\nspawn red, cell(waves, 1, who), 1, (5, 5)\nend"),
            "/archer/hero");
  folder_.Write("s.lua", "function raise() end");
  EXPECT_EQ(figures("rules = 2", "lua 's.lua'\nlua raise()"), all);
  EXPECT_EQ(figures("rules = 1"), "/archer/cavalry/familiar/hero/mage/spearman/swordsman");
}

TEST_F(Packs, EachFaultIsNamedAndLeavesTheLastBuildAsItWas) {
  Build();
  const std::string before = Do("cksum out/*");
  const auto error_with = [&](const std::string& file, const std::string& text) {
    Do("rm -rf bad; cp -r mod bad; echo >bad/a; echo >bad/b");
    folder_.Write("bad/models/walk.bvh", std::string(kWalkBvh).substr(0, 200));
    folder_.Write("bad/" + file, text);
    const Outcome outcome = Shell("phalanx content build bad -o out");
    EXPECT_EQ(outcome.code, 2) << text;
    EXPECT_EQ(Do("cksum out/*"), before);
    return outcome.err;
  };
  const auto tree = [](const std::string& body) {
    return "<root BTCPP_format='4'><BehaviorTree ID='t'>" + body + "</BehaviorTree></root>";
  };
  EXPECT_THAT(error_with("packs.toml", "needs = { a = ['b'], b = ['a'] }"),
              HasSubstr("cycle: files/a -> files/b -> files/a"));
  EXPECT_THAT(error_with("packs.toml", "needs = { a = ['c'] }"),
              HasSubstr("packs.toml:1: there is no file 'c'"));
  EXPECT_THAT(error_with("packs.toml", "needs = { a = ['../mod/units.csv'] }"),
              HasSubstr("leaves its content folder"));
  EXPECT_THAT(error_with("units.csv", "id,animations\nguard,swordsmen\n"),
              HasSubstr("did you mean 'swordsman'?"));
  EXPECT_THAT(error_with("languages/en.csv", "key,text\na,b\na,c\n"),
              HasSubstr("en.csv:3: the key 'a' is already used"));
  EXPECT_THAT(error_with("models/guard.toml", "file = 'walk.bvh'"),
              HasSubstr("walk.bvh:10: is cut short"));
  EXPECT_THAT(error_with("languages/en.csv", "word,text\na,b\n"),
              HasSubstr("no header row with the column 'key'"));
  folder_.Write("short.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{}],
    "scenes": [{"nodes": [0]}], "bufferViews": [{"buffer": 0, "byteLength": 3}],
    "buffers": [{"byteLength": 3, "uri": "data:application/octet-stream;base64,AAAA"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"}],
    "animations": [{"samplers": [{"input": 0, "output": 0}],
      "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})");
  Do("mkdir -p mod/models; mv short.gltf mod/models");
  EXPECT_THAT(error_with("models/guard.toml", "file = 'short.gltf'"),
              HasSubstr("accessor 0 is out of range"));
  Do("rm mod/models/short.gltf");
  EXPECT_THAT(error_with("trees/t.xml", tree("<Cast slot='9'/>")), HasSubstr("slot is 9"));
  EXPECT_THAT(
      error_with("trees/t.xml", tree("<Parallel success_count='3'><March/><Flee/></Parallel>")),
      HasSubstr("success_count is 3"));
  EXPECT_THAT(error_with("trees/t.xml", tree("<SubTree ID='use_on_enemy' slto='2'/>")),
              HasSubstr("no variable 'slto'; did you mean 'slot'?"));
}

TEST_F(Packs, AFolderOfOtherFilesIsNotBuiltIntoAndADamagedBuildIsFoundAndMended) {
  EXPECT_THAT(Shell("phalanx content build mod -o mod").err, HasSubstr("use --force"));
  Build();
  folder_.Write("out/" + PackFileName(Entry("figures/swordsman").hash), "x");
  Do("phalanx run out --ticks 1");  // The simulation does not read it.
  EXPECT_THAT(Shell("phalanx content check out").err, HasSubstr("damaged or cut short"));
  EXPECT_THAT(Build(), ElementsAre("figures/swordsman"));
  Do("phalanx content check out");
}

TEST_F(Packs, AModOverridesTextsAndAMissingOneFallsBackOnEnglishAndThenTheKey) {
  folder_.Write("mod/languages/en/more.csv", "key,text\nunit.guard,\"Guard, royal\"\n");
  folder_.Write("mod/languages/zh.csv",
                "\xEF\xBB\xBFText;Key\r\n射手;unit.archer\r\n;unit.mage\r\n");
  const auto [pack, sources, art] = BakeTheMod();
  EXPECT_EQ(art.Translate("unit.archer", "zh-CN"), "射手");
  EXPECT_EQ(art.Translate("unit.mage", "zh"), "法师");
  EXPECT_EQ(art.Translate("unit.guard", "zh"), "Guard, royal");
  EXPECT_EQ(art.Translate("unit.none", "fr"), "unit.none");
  std::vector<std::string> missing;
  const auto require = [&, &tables = pack, &texts = art](const std::string& prefix,
                                                         const auto& rows) {
    for (const auto& row : rows) {
      const std::string key = prefix + std::string(tables.Read(row.name));
      if (!texts.languages().at("en").Find(key) || !texts.languages().at("zh").Find(key))
        missing.push_back(key);
    }
  };
  require("unit.", pack.units);
  require("skill.", pack.skills);
  require("buff.", pack.buffs);
  EXPECT_THAT(missing, UnorderedElementsAre("unit.guard", "skill.heavy_blow"));
}

}  // namespace
}  // namespace phalanx
