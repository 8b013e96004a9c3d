#include "assets/art.h"

#include <utility>

#include "state/hash_bytes.h"

namespace phalanx {
namespace {

template <class Map>
const Map::mapped_type* FindIn(const Map& map, std::string_view name) {
  const auto found = map.find(name);
  return found != map.end() ? &found->second : nullptr;
}

// Loads an asset into the map. An asset that fails to load is not stored.
template <class Map, class Load>
Failure LoadInto(Map& map, const std::string& name, std::span<const uint8_t> bytes, Load load) {
  typename Map::mapped_type loaded;
  if (Failure failure = load(bytes, loaded)) return failure;
  map[name] = std::move(loaded);
  return std::nullopt;
}

}  // namespace

Failure Art::AddPack(std::span<const uint8_t> bytes) {
  std::vector<Asset> assets;
  if (Failure failure = OpenPack(bytes, assets)) return failure;
  for (Asset& asset : assets) {
    if (Failure failure = Add(std::move(asset))) return failure;
  }
  return std::nullopt;
}

// An asset of an unknown kind, which a later version may add, is ignored.
Failure Art::Add(Asset asset) {
  const auto& [name, bytes] = asset;
  if (name == kCastAsset) return cast_.Load(bytes);
  if (name.starts_with(kFigureAssets)) {
    Failure failure = LoadInto(figures_, name, bytes, LoadFigure);
    if (!failure) figure_hashes_[name] = HashBytes(bytes);
    return failure;
  }
  if (name.starts_with(kTextureAssets)) return LoadInto(textures_, name, bytes, LoadTexture);
  if (name.starts_with(kLanguageAssets)) {
    return LoadInto(languages_, name.substr(kLanguageAssets.size()), bytes,
                    [](auto saved, TextTable& table) { return table.Load(saved); });
  }
  if (name.starts_with(kFileAssets))
    files_[name.substr(kFileAssets.size())] = std::move(asset.bytes);
  return std::nullopt;
}

const Figure* Art::FigureOf(std::string_view unit) const {
  return FindIn(figures_, cast_.Find(unit).value_or(""));
}

Art::FigureIdentity Art::IdentityOf(std::string_view unit) const {
  const auto found = figure_hashes_.find(cast_.Find(unit).value_or(""));
  if (found == figure_hashes_.end()) return {};
  return {std::string_view(found->first).substr(kFigureAssets.size()), found->second};
}

const Texture* Art::TextureOf(const Figure& figure) const {
  return FindIn(textures_, figure.Read(figure.head[0].texture));
}

const std::vector<uint8_t>* Art::File(std::string_view path) const { return FindIn(files_, path); }

std::string_view Art::Translate(std::string_view key, std::string_view language) const {
  const std::string_view general = language.substr(0, language.find_first_of("-_"));
  for (const std::string_view choice : {language, general, std::string_view("en")}) {
    const TextTable* table = FindIn(languages_, choice);
    if (const auto text = table != nullptr ? table->Find(key) : std::nullopt) return *text;
  }
  return key;
}

}  // namespace phalanx
