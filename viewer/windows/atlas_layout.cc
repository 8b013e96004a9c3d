#include "viewer/windows/atlas_layout.h"

#include <algorithm>
#include <utility>

namespace phalanx::viewer {
namespace {

// Places what fits, and returns what does not.
std::vector<size_t> Shelve(std::span<const Extent> pictures, std::span<const size_t> order,
                           Extent page, std::vector<AtlasLayout::Spot>& spots) {
  struct Shelf {
    int y = 0;
    int height = 0;
    int used = 0;
  };
  std::vector<Shelf> shelves;
  std::vector<size_t> left;
  for (const size_t index : order) {
    const Extent size = pictures[index];
    // Only the last shelf can grow taller.
    auto shelf = std::ranges::find_if(shelves, [&](const Shelf& one) {
      const int room = &one == &shelves.back() ? page.height - one.y : one.height;
      return one.used + size.width <= page.width && size.height <= room;
    });
    if (shelf == shelves.end()) {
      const int top = shelves.empty() ? 0 : shelves.back().y + shelves.back().height;
      if (top + size.height > page.height) {
        left.push_back(index);
        continue;
      }
      shelf = shelves.insert(shelves.end(), {.y = top});
    }
    spots[index] = {0, shelf->used, shelf->y};
    shelf->used += size.width;
    shelf->height = std::max(shelf->height, size.height);
  }
  return left;
}

}  // namespace

AtlasLayout PackAtlas(std::span<const Extent> pictures) {
  AtlasLayout layout;
  layout.spots.resize(pictures.size());
  std::vector<size_t> shared;
  std::vector<size_t> alone;
  for (size_t i = 0; i < pictures.size(); ++i) {
    const int side = std::max(pictures[i].width, pictures[i].height);
    (side > AtlasLayout::kLargestShared ? alone : shared).push_back(i);
  }
  std::ranges::sort(shared, {}, [&](size_t i) { return std::pair(-pictures[i].width, i); });

  if (!shared.empty()) {
    Extent page{AtlasLayout::kFirstSide, AtlasLayout::kFirstSide};
    std::vector<size_t> left = Shelve(pictures, shared, page, layout.spots);
    while (!left.empty() && page.height < AtlasLayout::kLargestSide) {
      (page.width == page.height ? page.width : page.height) *= 2;
      left = Shelve(pictures, shared, page, layout.spots);
    }
    layout.pages.push_back(page);
    alone.insert(alone.end(), left.begin(), left.end());
  }
  for (const size_t index : alone) {
    layout.spots[index] = {.page = layout.pages.size()};
    layout.pages.push_back(pictures[index]);
  }
  return layout;
}

}  // namespace phalanx::viewer
