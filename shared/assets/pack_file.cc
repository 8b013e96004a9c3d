#include "assets/pack_file.h"

#include <algorithm>

#include "assets/tables.h"
#include "compress/lz4.h"

namespace phalanx {
namespace {

constexpr ColumnFormat kPackFileFormat{"PHXA", "pack", 1};

struct StoredAsset {
  Text name;
  uint32_t size = 0;

  void Describe(auto& f) const {
    f("name", name).Range(1, 1024);
    f("size", size);
  }
};

struct PackContents : TextPool {
  Column<StoredAsset> assets;
  Column<uint8_t> bytes;  // The bytes of all assets, concatenated.

  ColumnList Tables() {
    ColumnList tables;
    tables.AddTable("text", text);
    tables.AddTable("assets", assets);
    tables.AddTable("bytes", bytes);
    return tables;
  }
};

}  // namespace

bool IsPlainPath(std::string_view name) {
  const auto is_odd = [](uint8_t c) { return c < ' ' || c == '\\' || c == ':'; };
  const std::string fenced = std::string("/").append(name).append("/");
  return std::ranges::none_of(name, is_odd) && fenced.find("//") == std::string::npos &&
         fenced.find("/../") == std::string::npos && fenced.find("/./") == std::string::npos;
}

std::vector<uint8_t> SealPack(std::span<const Asset* const> assets) {
  PackContents contents;
  for (const Asset* asset : assets) {
    contents.assets.push_back(
        {contents.AddText(asset->name), static_cast<uint32_t>(asset->bytes.size())});
    contents.bytes.insert(contents.bytes.end(), asset->bytes.begin(), asset->bytes.end());
  }
  return CompressLz4(SaveColumns(contents.Tables(), kPackFileFormat));
}

Failure OpenPack(std::span<const uint8_t> bytes, std::vector<Asset>& assets) {
  const std::optional<std::vector<uint8_t>> plain = DecompressLz4(bytes, kMaxPackFileBytes);
  if (!plain) return "the pack is damaged or cut short";
  PackContents contents;
  if (Failure failure = LoadTables(*plain, kPackFileFormat, contents.Tables())) return failure;
  if (contents.assets.size() > UINT16_MAX)
    return "the pack has more assets than the limit of 65535";
  std::span<const uint8_t> rest = contents.bytes;
  for (const auto& [name, size] : contents.assets) {
    if (!IsPlainPath(contents.Read(name))) return "the pack has a path that leaves its folder";
    if (size > rest.size()) return "the pack has an asset that runs past its end";
    assets.push_back({std::string(contents.Read(name)), {rest.begin(), rest.begin() + size}});
    rest = rest.subspan(size);
  }
  return std::nullopt;
}

}  // namespace phalanx
