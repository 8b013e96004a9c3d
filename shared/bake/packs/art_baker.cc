#include "bake/packs/art_baker.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "assets/art.h"
#include "assets/pack_store.h"
#include "bake/figures/figure_baker.h"
#include "bake/models/guess.h"
#include "bake/models/move_clip.h"
#include "bake/models/unit_clips.h"
#include "bake/packs/cache.h"
#include "bake/read/as_double.h"
#include "bake/read/languages.h"
#include "bake/roots/filters.h"
#include "io/file.h"
#include "io/spelling.h"
#include "state/hash_bytes.h"

namespace phalanx {
namespace {

// Part of the cache key. Raise it whenever the same sources would bake to a different figure.
constexpr int kFigureBakerVersion = 4;

Take WholeTake(const Character& character, const ModelClip& own) {
  const std::shared_ptr<const ModelClip> clip(character.rig->model, &own);
  return {
      character.rig, clip, {.end = own.seconds, .root_mode = GuessRootMode(character.rig, clip)}};
}

// Picks a substitute take for a clip that has no animation data: the character's clip of that name,
// or else its best clip of the same category.
std::optional<Take> SubstituteTake(const Character& character, std::string_view name,
                                   Category category) {
  const Model& model = *character.rig->model;
  if (const ModelClip* same = model.FindClip(name)) return WholeTake(character, *same);
  for (const CharacterClip& clip : character.clips) {
    if (clip.used && clip.category == category) return clip.take;
  }
  const ModelClip* best = nullptr;
  for (const ModelClip& clip : model.clips) {
    const ClipGuess guess = GuessFromName(clip.name);
    if (guess.category == category &&
        (best == nullptr || guess.merit > GuessFromName(best->name).merit))
      best = &clip;
  }
  return best != nullptr ? std::optional(WholeTake(character, *best)) : std::nullopt;
}

// All that a take's poses depend on, besides its rig. A row's name says nothing of that, as the row
// may show the take of its `base`.
std::string CacheKeyOf(const Take& take) {
  const auto& [start, end, speed, mirror, loop, root_mode, close_seam] = take.settings();
  std::string key =
      fmt::format("{} {} {} {} {} {}", start, end, speed, mirror, NameOf(root_mode), close_seam);
  const auto hash = [](const std::vector<float>& numbers) {
    return HashBytes(std::span(reinterpret_cast<const uint8_t*>(numbers.data()),
                               numbers.size() * sizeof(float)));
  };
  for (const ModelTrack& track : take.clip().tracks) {
    key +=
        fmt::format(" {} {} {} {} {}", track.node, static_cast<int>(track.path),
                    static_cast<int>(track.interpolation), hash(track.times), hash(track.values));
  }
  return key;
}

class FigureMaker {
 public:
  FigureMaker(const Pack& pack, const ModelLibrary& models, const Character& character)
      : pack_(pack),
        models_(models),
        character_(character),
        cache_key_(fmt::format("{} {} {}", kFigureBakerVersion, character.name, character.hash)) {}

  void AddClip(const UnitClip& wanted, Diagnostics& diagnostics) {
    const Clip& clip = pack_.clips[wanted.clip];
    const std::string name(pack_.Read(clip.name));
    if (std::ranges::count(clips_, name, &FigureClipSource::name) > 0) return;
    const Take* own = models_.FindTake(name);
    std::optional<Take> take =
        own != nullptr ? *own : SubstituteTake(character_, name, wanted.category);
    if (take && &take->rig() != character_.rig.get())
      take = MoveToOwnJoints(*take, name, diagnostics);
    if (!take) return;
    cache_key_ +=
        fmt::format(" {} {} {} {}", name, clip.seconds.raw, clip.frame_rate, CacheKeyOf(*take));
    clips_.push_back({name, AsDouble(clip.seconds), clip.frame_rate, *take});
  }

  // The cache is a store of packs, plus one small file for each cache key that holds the hash of
  // its pack.
  absl::StatusOr<std::vector<Asset>> Make(const std::string& cache) const {
    if (cache.empty()) return BakeFigure(character_, clips_);
    PackStore store(cache);
    const std::string note =
        fmt::format("{}/{:016x}.recipe", cache, HashBytes(AsBytes(cache_key_)));
    if (const auto noted = ReadFile(note, 16); noted.ok()) {
      const auto bytes =
          store.Find(std::strtoull(std::string(noted->begin(), noted->end()).c_str(), nullptr, 16));
      std::vector<Asset> assets;
      if (bytes && !OpenPack(*bytes, assets) && !assets.empty()) return assets;
    }
    PHALANX_ASSIGN_OR_RETURN(std::vector<Asset> assets, BakeFigure(character_, clips_));
    std::vector<const Asset*> members(assets.size());
    std::ranges::transform(assets, members.begin(), [](const Asset& asset) { return &asset; });
    const std::string hash = fmt::format("{:016x}", store.Keep(SealPack(members)));
    // A failure only costs a rebake.
    WriteFile(note, AsBytes(hash), IfExists::kReplace).IgnoreError();
    PruneCache(cache);
    return assets;
  }

 private:
  // Puts another model's clip on this model's joints of the same names.
  std::optional<Take> MoveToOwnJoints(const Take& take, const std::string& name,
                                      Diagnostics& diagnostics) {
    std::string missing;
    std::optional<ModelClip> moved =
        MoveClip(take.clip(), take.model(), *character_.rig->model, missing);
    if (!moved) {
      // The model's other clips would fail for the same reason.
      if (std::exchange(has_other_skeleton_, true)) return std::nullopt;
      diagnostics.Error(
          character_.place,
          fmt::format(
              "a unit with this model plays {}, which moves the joint {}, and "
              "the model has no such joint; give the unit a `model` with the clip's skeleton",
              Quote(name), Quote(missing)));
      return std::nullopt;
    }
    return Take(character_.rig, std::make_shared<ModelClip>(*std::move(moved)), take.settings());
  }

  const Pack& pack_;
  const ModelLibrary& models_;
  const Character& character_;
  std::string cache_key_;  // Everything that the figure depends on.
  std::vector<FigureClipSource> clips_;
  bool has_other_skeleton_ = false;
};

// Adds a figure for each model that can be shown. It has the clips of all the units that use it,
// shown or not, so that scenarios share its pack. The first root is the asset "cast".
std::vector<size_t> AddFigures(const Pack& pack, const ArtSources& sources,
                               const std::string& cache, AssetGraph& graph,
                               Diagnostics& diagnostics) {
  std::map<std::string, FigureMaker> makers;
  std::map<std::string, std::string> cast;
  std::set<std::string> shown;
  for (uint32_t row = 0; row < pack.units.rows(); ++row) {
    const Character* character = sources.models.Find(sources.model_of_unit[row], diagnostics);
    if (character == nullptr) continue;
    const Unit& unit = pack.units[row];
    cast[std::string(pack.Read(unit.name))] = std::string(kFigureAssets) + character->name;
    if (sources.is_unit_shown.empty() || sources.is_unit_shown[row]) shown.insert(character->name);
    FigureMaker& maker =
        makers.try_emplace(character->name, pack, sources.models, *character).first->second;
    for (const UnitClip& clip : ClipsOfUnit(pack, unit)) maker.AddClip(clip, diagnostics);
  }
  using enum AssetGraph::Role;
  const size_t list =
      graph.Add({std::string(kCastAsset), TextTable::Save(cast)}, PackKind::kFigure, kRoot);
  std::vector<size_t> figures;
  for (const auto& [name, maker] : makers) {
    if (!shown.contains(name)) continue;
    absl::StatusOr<std::vector<Asset>> assets = maker.Make(cache);
    diagnostics.Add(assets.status());
    if (!assets.ok()) continue;
    figures.push_back(graph.Add(std::move(assets->front()), PackKind::kFigure, kRoot));
    if (assets->size() > 1)
      graph.Need(figures.back(), graph.Add(std::move(assets->back()), PackKind::kTexture, kNeeded));
  }
  figures.insert(figures.begin(), list);
  return figures;
}

}  // namespace

std::vector<size_t> AddArt(const Pack& pack, const ArtSources& sources, const std::string& cache,
                           AssetGraph& graph, Diagnostics& diagnostics) {
  // Small and essential packs come first, because clients fetch them in this order.
  std::vector<size_t> roots;
  for (Asset& language : BakeLanguages(sources.folders, diagnostics))
    roots.push_back(graph.Add(std::move(language), PackKind::kLanguage, AssetGraph::Role::kRoot));
  std::ranges::copy(AddFigures(pack, sources, cache, graph, diagnostics),
                    std::back_inserter(roots));
  for (const std::string& folder : sources.folders)
    std::ranges::copy(AddCopiedFiles(folder, graph, diagnostics), std::back_inserter(roots));
  return roots;
}

}  // namespace phalanx
