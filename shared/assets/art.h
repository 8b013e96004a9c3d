#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "assets/figure.h"
#include "assets/pack_file.h"
#include "assets/text_table.h"
#include "assets/texture.h"

namespace phalanx {

// The names of the assets that are art. "cast" gives each unit's figure.
inline constexpr std::string_view kCastAsset = "cast";
inline constexpr std::string_view kFigureAssets = "figures/";
inline constexpr std::string_view kTextureAssets = "textures/";
inline constexpr std::string_view kLanguageAssets = "languages/";
inline constexpr std::string_view kFileAssets = "files/";

// The assets that only a client needs: figures, textures, languages and copied files. Packs can be
// added in any order, and a lookup gives null until its asset has arrived. A pointer stays valid
// until the same asset is added again.
class Art {
 public:
  // Opens and checks an untrusted pack.
  [[nodiscard]] Failure AddPack(std::span<const uint8_t> bytes);
  [[nodiscard]] Failure Add(Asset asset);

  const Figure* FigureOf(std::string_view unit) const;
  // The name of a unit's figure, and the XXH3 of its bytes. They are empty and 0 until it has come.
  struct FigureIdentity {
    std::string_view name;
    uint64_t hash = 0;
  };
  FigureIdentity IdentityOf(std::string_view unit) const;
  const Texture* TextureOf(const Figure& figure) const;
  // A copied file, by its path within its content folder.
  const std::vector<uint8_t>* File(std::string_view path) const;

  // The text in that language ("zh-CN" falls back on "zh"), or else in English, or else the key.
  std::string_view Translate(std::string_view key, std::string_view language) const;
  const std::map<std::string, TextTable, std::less<>>& languages() const { return languages_; }

 private:
  TextTable cast_;
  std::map<std::string, Figure, std::less<>> figures_;
  std::map<std::string, uint64_t, std::less<>> figure_hashes_;
  std::map<std::string, Texture, std::less<>> textures_;
  std::map<std::string, TextTable, std::less<>> languages_;
  std::map<std::string, std::vector<uint8_t>, std::less<>> files_;
};

}  // namespace phalanx
