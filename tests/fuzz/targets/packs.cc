// Below 128, the first byte names a battle and a moment, and edits to its pack follow. From there
// on it names a form of art, which follows whole.

#include <array>

#include "assets/art.h"
#include "compress/lz4.h"
#include "sim/core/pack_check.h"
#include "tests/fuzz/targets/battles.h"
#include "tests/fuzz/targets/column_edits.h"
#include "tests/fuzz/targets/targets.h"

namespace phalanx::fuzz {
namespace {

enum ArtForm : uint8_t { kSealed = 128, kOpened, kFigure, kTexture, kLanguage, kArtFormsEnd };

bool FeedArt(ArtForm form, const Bytes& bytes) {
  Art art;
  Require(!art.Add({std::string(kCastAsset), TextTable::Save({{"unit", "figures/one"}})}),
          "a sound cast is refused");
  const char* name = form == kFigure    ? "figures/one"
                     : form == kTexture ? "textures/one"
                                        : "languages/en";
  if (form >= kFigure ? art.Add({name, bytes})
                      : art.AddPack(form == kSealed ? bytes : CompressLz4(bytes))) {
    return false;
  }
  art.Translate("key", "zh-CN");
  if (const Figure* figure = art.FigureOf("unit")) {
    art.TextureOf(*figure);
    for (const FigureClip& clip : figure->ClipsFor(*GoldenBattle(kMission).pack)) {
      for (const uint32_t vertex : figure->indices)
        figure->PositionAt(clip.first_frame + clip.frames - 1, vertex);
    }
  }
  return true;
}

Bytes Triangle() {
  Figure figure;
  figure.vertices.resize(3);
  figure.indices = {0, 1, 2};
  for (FigureLevel& level : figure.levels) level.indices = 3;
  figure.clips.push_back({figure.AddText("idle"), 1, 2});
  figure.texels.resize(9);
  return SaveFigure(figure);
}

}  // namespace

bool FeedPack(View input) {
  const auto [kind, body] = SoleRecord(input);
  if (kind >= kSealed && kind < kArtFormsEnd) return FeedArt(static_cast<ArtForm>(kind), body);

  const Battle& battle = GoldenBattle(kind);
  Pack pack = *battle.pack;
  ColumnList tables = TablesOf(pack);
  const Bytes saved = EditAndSave(body, tables, kPackFormat);
  if (LoadPack(saved, Standard(), pack)) return false;
  // Most of a pack is read only once the fighting has begun.
  const std::unique_ptr<World> world = TryOut(std::move(pack), 2);
  if (world && !world->Restore(battle.Snapshot(MomentOf(kind)))) Exercise(*world, 6);
  return true;
}

std::vector<Bytes> PackSeeds() {
  const Asset language{"languages/en", TextTable::Save({{"key", "text"}, {"other", "more"}})};
  const Bytes sealed = SealPack(std::array{&language});
  std::vector<Bytes> seeds = {
      SoleInput(kSealed, sealed), SoleInput(kOpened, DecompressLz4(sealed, 1 << 20).value()),
      SoleInput(kFigure, Triangle()), SoleInput(kTexture, SaveTexture({1, 1, {1, 2, 3, 4}})),
      SoleInput(kLanguage, language.bytes)};
  for (uint8_t battle = 0; battle < kBattles; ++battle)
    seeds.push_back(SoleInput(BattleChoice(battle, 3), IdleEdit()));
  return seeds;
}

std::vector<Bytes> PackExtremes() {
  ExtremeEdits edits;
  for (const BattleNumber battle : kBattlesForExtremes)
    edits.Add(BattleChoice(battle, 3), TablesOf(*GoldenBattle(battle).pack));
  return edits.inputs;
}

}  // namespace phalanx::fuzz
