#include "assets/texture.h"

namespace phalanx {
namespace {

constexpr ColumnFormat kTextureFormat{"PHXI", "texture", 1};

ColumnList TextureTables(Column<uint32_t>& sides, Column<uint8_t>& rgba) {
  ColumnList tables;
  tables.AddTable("sides", sides).Range(1U, Texture::kMaxSide).kind = Rows::kFixed;
  tables.AddTable("rgba", rgba);
  return tables;
}

}  // namespace

std::vector<uint8_t> SaveTexture(const Texture& texture) {
  Column<uint32_t> sides = {texture.width, texture.height};
  return SaveColumns(TextureTables(sides, const_cast<Texture&>(texture).rgba), kTextureFormat);
}

Failure LoadTexture(std::span<const uint8_t> bytes, Texture& texture) {
  texture = {};
  Column<uint32_t> sides = {0, 0};
  if (Failure failure = LoadTables(bytes, kTextureFormat, TextureTables(sides, texture.rgba)))
    return failure;
  if (texture.rgba.rows() != sides[0] * sides[1] * 4) return "the texture's pixels do not fill it";
  texture.width = sides[0];
  texture.height = sides[1];
  return std::nullopt;
}

}  // namespace phalanx
