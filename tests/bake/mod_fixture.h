#pragma once

#include <gmock/gmock.h>

#include <string>

#include "assets/art.h"
#include "bake/scenario/bake.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// A file of the third-party test data; empty where that is absent.
std::string TestData(const std::string& name);

std::string ContentsOf(const std::string& path);
std::string Replaced(std::string text, const std::string& from, const std::string& to);

// Hips and two legs, in centimetres. In 2 s it walks 2 m along +Z, and lifts its left leg.
extern const char* const kWalkBvh;

// A folder in which to make the mod "mod", and to run the real program.
class ModFixture : public testing::Test {
 protected:
  struct Outcome {
    int code;
    std::string out;
    std::string err;
  };
  struct Baked {
    Pack pack;
    ArtSources sources;
    Art art;
  };

  // A shell command, with `phalanx` on the path.
  Outcome Shell(const std::string& line) const;
  // The same, which must succeed. Gives what it prints.
  std::string Do(const std::string& line) const;

  // Does as a page of the manual says. A block of `sh` is run, and any other is the file that the
  // line before it ends with.
  void FollowManual(const std::string& name) const;

  Baked BakeTheMod() const;

  ScratchFolder folder_;
};

}  // namespace phalanx
