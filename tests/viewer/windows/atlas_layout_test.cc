#include "viewer/windows/atlas_layout.h"

#include <gtest/gtest.h>

#include <random>

namespace phalanx::viewer {
namespace {

using Extents = std::vector<Extent>;

TEST(AtlasLayout, NoPicturesNeedNoPage) { EXPECT_TRUE(PackAtlas({}).pages.empty()); }

TEST(AtlasLayout, TheWidestComesFirst) {
  const AtlasLayout layout = PackAtlas(Extents{{10, 90}, {100, 20}, {50, 20}});
  EXPECT_EQ(layout.pages, (Extents{{256, 256}}));
  EXPECT_EQ(layout.spots[1].x, 0);
  EXPECT_EQ(layout.spots[2].x, 100);
  EXPECT_EQ(layout.spots[0].x, 150);
}

TEST(AtlasLayout, ThePageDoublesOnlyWhenItIsFull) {
  EXPECT_EQ(PackAtlas(Extents(4, {128, 128})).pages, (Extents{{256, 256}}));
  EXPECT_EQ(PackAtlas(Extents(5, {128, 128})).pages, (Extents{{512, 256}}));
  EXPECT_EQ(PackAtlas(Extents(9, {128, 128})).pages, (Extents{{512, 512}}));
}

TEST(AtlasLayout, ALargePictureAndAnOverflowGetPagesOfTheirOwn) {
  const AtlasLayout layout = PackAtlas(Extents{{100, 300}, {64, 64}});
  EXPECT_EQ(layout.pages, (Extents{{256, 256}, {100, 300}}));
  EXPECT_EQ(layout.spots[0].page, 1U);
  EXPECT_EQ(PackAtlas(Extents(65, {256, 256})).pages, (Extents{{2048, 2048}, {256, 256}}));
}

TEST(AtlasLayout, PicturesStayOnTheirPagesAndNeverOverlap) {
  std::mt19937 random(7);
  const auto side = [&] { return static_cast<int>(1 + random() % 300); };
  for (int round = 0; round < 200; ++round) {
    Extents sizes(random() % 80);
    for (Extent& size : sizes) size = {side(), side()};
    const AtlasLayout layout = PackAtlas(sizes);
    for (size_t i = 0; i < sizes.size(); ++i) {
      const auto [page, x, y] = layout.spots[i];
      ASSERT_LE(x + sizes[i].width, layout.pages.at(page).width);
      ASSERT_LE(y + sizes[i].height, layout.pages.at(page).height);
      for (size_t j = 0; j < i; ++j) {
        const AtlasLayout::Spot other = layout.spots[j];
        ASSERT_TRUE(other.page != page || other.x >= x + sizes[i].width ||
                    other.y >= y + sizes[i].height || x >= other.x + sizes[j].width ||
                    y >= other.y + sizes[j].height);
      }
    }
  }
}

}  // namespace
}  // namespace phalanx::viewer
