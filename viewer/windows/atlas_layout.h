#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace phalanx::viewer {

struct Extent {
  int width = 0;
  int height = 0;

  bool operator==(const Extent&) const = default;
};

struct AtlasLayout {
  static constexpr int kFirstSide = 256;
  static constexpr int kLargestSide = 2048;  // What every OpenGL ES 3 allows.
  static constexpr int kLargestShared = 256;

  struct Spot {
    size_t page = 0;
    int x = 0;
    int y = 0;
  };

  std::vector<Extent> pages;  // None for no pictures. The shared one, if any, is first.
  std::vector<Spot> spots;    // In the order given.
};

// Packs pictures on shelves, widest first, into one page that doubles until they fit. A large one,
// or one for which even the largest page has no room, gets a page of its own.
AtlasLayout PackAtlas(std::span<const Extent> pictures);

}  // namespace phalanx::viewer
