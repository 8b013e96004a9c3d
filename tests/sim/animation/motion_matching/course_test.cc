#include "tests/sim/animation/motion_matching/course.h"

#include <regex>

#include "tests/sim/battle.h"

namespace phalanx {
namespace {

// The share of a part for which a clip with such a name played. A mirrored turn goes the other way.
double ShareOf(const CourseResult& result, size_t part, const char* pattern) {
  double seconds = 0;
  for (const auto& [clip, played] : result.clips[part])
    seconds += std::regex_search(clip, std::regex(pattern)) ? played : 0;
  return seconds / kCourse[part].seconds;
}

TEST(Course, EachPartPlaysClipsThatFitItAndFeetSlideLessThanInABlend) {
  const Capture capture(DataFile(""));
  if (capture.is_absent()) GTEST_SKIP() << "the motion capture is absent";
  const CourseResult result = capture.Run(capture.Bake("matched"));
  EXPECT_GT(ShareOf(result, 0, "Stand|Sway"), 0.95);
  EXPECT_GT(ShareOf(result, 1, "StandTo(Walk|Run)(/|$)"), 0.5);
  EXPECT_GT(ShareOf(result, 2, "Walk(Loop)?(/|$)"), 0.95);
  EXPECT_GT(ShareOf(result, 3, "TurnLeft\\d+$|TurnRight\\d+/mirrored"), 0.4);
  EXPECT_GT(ShareOf(result, 4, "TurnRight\\d+$|TurnLeft\\d+/mirrored"), 0.4);
  EXPECT_GT(ShareOf(result, 5, "Run"), 0.9);
  EXPECT_GT(ShareOf(result, 6, "ToStand"), 0.8);
  EXPECT_GT(ShareOf(result, 7, "Back"), 0.9);

  EXPECT_LE(result.sliding, 18.8 / 2);  // Half of release 1.0's.
  EXPECT_LE(result.widest_seam, 5);
  EXPECT_LT(result.sliding, capture.Run(capture.Bake("walker")).sliding);
  EXPECT_LT(result.sliding, capture.Run(capture.Bake("runner")).sliding);
}

}  // namespace
}  // namespace phalanx
