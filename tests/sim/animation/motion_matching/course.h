#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bake/models/model_library.h"
#include "sim/animation/motion_matching/features.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {

// A walk through everything that locomotion must do. The tests and the benchmark share it.
struct CoursePart {
  std::string_view name;
  double seconds;
  double speed;  // m/s; negative backs up.
  double yaw;    // Degrees.
};

inline constexpr std::array<CoursePart, 8> kCourse = {{{"stand", 2, 0, 0},
                                                       {"start", 1, 1.3, 0},
                                                       {"walk", 3, 1.3, 0},
                                                       {"turn left", 2, 1.3, 90},
                                                       {"turn right", 2, 1.3, 0},
                                                       {"run", 4, 4, 0},
                                                       {"stop", 2.5, 0, 0},
                                                       {"back up", 4, -0.9, 0}}};

struct CourseResult {
  // For each part, the seconds for which each clip was the newest.
  std::array<std::map<std::string, double>, kCourse.size()> clips;
  // How fast toes move while they are on the ground, in cm/s.
  double sliding = 0;
  double widest_gap = 0;   // From the true root to the drawn one, in cm.
  double widest_seam = 0;  // Of the database's loops, in cm.
  std::vector<Features> queries;
};

// ACCAD's "Male 1" motion capture as a mod, with the units `matched`, which has a matcher, and
// `walker` and `runner`, which blend its standing clip with its walk or its run.
class Capture {
 public:
  // `data` is the folder of third-party data.
  explicit Capture(const std::string& data);

  bool is_absent() const { return names_.empty(); }

  // A scenario with one agent of `unit`. `speeds` is a TOML list. `overrides` are as for --set.
  Pack Bake(const std::string& unit, const std::string& speeds = "[1]",
            const std::vector<std::string>& overrides = {}) const;

  CourseResult Run(const Pack& pack) const;

 private:
  ScratchFolder folder_;
  std::vector<std::string> names_;
  ModelLibrary models_;
  Registry registry_ = StandardRegistry();
};

}  // namespace phalanx
