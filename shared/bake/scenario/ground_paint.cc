#include "bake/scenario/ground_paint.h"

#include <fmt/core.h>

#include <cctype>

#include "io/spelling.h"

namespace phalanx {
namespace {

char LetterOf(const Pack& pack, const TerrainType& type) {
  return type.letter.count == 1
             ? static_cast<char>(std::toupper(static_cast<uint8_t>(pack.Read(type.letter)[0])))
             : '\0';
}

// `kind_at` takes a cell's column and its row from the north, and gives 0 or 1 + a row of the
// table.
void Paint(Pack& pack, const auto& kind_at) {
  const MapGrid& map = pack.map[0];
  for (uint32_t row = 0; row < map.rows; ++row) {
    for (uint32_t column = 0; column < map.columns; ++column) {
      const uint8_t kind = kind_at(column, map.rows - 1 - row);
      if (kind == 0) continue;
      pack.ground.resize(size_t{map.columns} * map.rows);
      pack.ground[row * map.columns + column] = kind;
    }
  }
}

uint8_t NearestKind(const Pack& pack, Colour pixel) {
  const auto distance_to = [&](std::array<uint8_t, 3> colour) {
    int sum = 0;
    for (size_t i = 0; i < colour.size(); ++i)
      sum += (pixel[i] - colour[i]) * (pixel[i] - colour[i]);
    return sum;
  };
  uint8_t kind = 0;
  int least = std::min(distance_to({0, 0, 0}), distance_to({255, 255, 255})) + 1;
  for (uint32_t row = 0; pixel[3] >= 128 && row < pack.terrain.rows(); ++row) {
    const int distance = distance_to(pack.terrain[row].colour);
    if (distance >= least) continue;
    kind = static_cast<uint8_t>(row + 1);
    least = distance;
  }
  return kind;
}

}  // namespace

std::string GroundLetters(const Pack& pack, const Binder& binder, Diagnostics& diagnostics) {
  std::string letters;
  std::vector<Text> owners;  // The name of each letter's kind.
  for (uint32_t row = 0; row < pack.terrain.rows(); ++row) {
    const TerrainType& type = pack.terrain[row];
    if (type.letter.count == 0) continue;
    const char letter = LetterOf(pack, type);
    const bool taken = letters.find(letter) != std::string::npos;
    if (std::isgraph(static_cast<uint8_t>(letter)) != 0 && letter != '#' && !taken) {
      letters += letter;
      owners.push_back(type.name);
      continue;
    }
    diagnostics.Error(
        binder.PlaceOf(std::string(TerrainType::kTable), row, "letter").value_or(Place()),
        fmt::format("letter {} {}", Quote(pack.Read(type.letter)),
                    taken ? "already paints another kind of ground, " +
                                Quote(pack.Read(owners[letters.find(letter)]))
                          : "must be one ASCII character, other than #"));
  }
  return letters;
}

void PaintByLetters(const Raster<uint8_t>& grid, Pack& pack) {
  std::array<uint8_t, 256> kind_of{};
  for (uint32_t row = 0; row < pack.terrain.rows(); ++row)
    kind_of[static_cast<uint8_t>(LetterOf(pack, pack.terrain[row]))] =
        static_cast<uint8_t>(row + 1);
  kind_of[kOpenCell] = kind_of[kWallCell] = 0;
  Paint(pack, [&](uint32_t column, uint32_t row) {
    return kind_of[grid.at(static_cast<int>(column), static_cast<int>(row))];
  });
}

void PaintByColours(const Raster<Colour>& image, Pack& pack) {
  const MapGrid map = pack.map[0];
  Paint(pack, [&](uint32_t column, uint32_t row) {
    return NearestKind(
        pack, image.at(static_cast<int>((2 * column + 1) * image.width / (2 * map.columns)),
                       static_cast<int>((2 * row + 1) * image.height / (2 * map.rows))));
  });
}

}  // namespace phalanx
