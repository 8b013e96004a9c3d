#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "math/angle.h"
#include "sim/content/clip.h"
#include "state/handles.h"

namespace phalanx {

constexpr uint32_t kMaxFeatures = 64;
constexpr uint32_t kMaxPoses = 2'000'000;  // In a pack.
constexpr uint32_t kMaxMatcherDatabases = 8;
constexpr uint32_t kMaxCandidates = 1024;
constexpr uint32_t kMaxBlends = 3;  // A shader has no room for more.
constexpr uint32_t kMaxPermutations = 8;
constexpr int32_t kPosesPerSecond = 30;

enum class Measure : uint8_t { kPosition, kVelocity, kHeading, kCurve };
constexpr std::string_view NamesOf(Measure /*unused*/) { return "position velocity heading curve"; }

enum class ChannelRole : uint8_t { kSelf, kTarget };
constexpr std::string_view NamesOf(ChannelRole /*unused*/) { return "self target"; }

// Which of a channel's two moments a permutation's time offset moves.
enum class Permuted : uint8_t { kNone, kSample, kBoth };
constexpr std::string_view NamesOf(Permuted /*unused*/) { return "none sample both"; }

// One thing by which poses are compared. With no bone it is a point of the trajectory.
struct PoseChannel {
  static constexpr std::string_view kTable = "pose_channels";

  Measure measure = Measure::kPosition;
  Text bone;
  Text origin;
  Fixed at;
  ChannelRole role = ChannelRole::kSelf;
  Fixed weight = 1_fx;
  Text group;
  Fixed origin_offset;
  ChannelRole origin_role = ChannelRole::kSelf;
  Permuted permute = Permuted::kNone;
  Text curve;

  // A curve is one number. A root and a heading lie on the ground.
  uint32_t features() const {
    if (measure == Measure::kCurve) return 1;
    return bone.count != 0 && measure != Measure::kHeading ? 3 : 2;
  }

  void Describe(auto& f) const {
    f("measure", measure, "What is compared").Required();
    f("bone", bone, "A joint's name; with none, the root, and so the trajectory");
    f("origin", origin, "A joint to measure from; with none, the root");
    f("at", at, "Seconds from now; negative is the past").Range(-2_fx, 2_fx);
    f("role", role, "Whose bone or root it is");
    f("weight", weight, "Multiplies its cost").Range(0_fx, 100_fx);
    f("group", group, "A group of the schema");
    f("origin_offset", origin_offset,
      "Seconds added to the origin's time, which is now for a root and `at` for a joint")
        .Range(-2_fx, 2_fx)
        .Since(2);
    f("origin_role", origin_role, "Whose joint or root the origin is").Since(2);
    f("permute", permute, "What a permutation's time moves: nothing, the sample, or the origin too")
        .Since(2);
    f("curve", curve, "For the measure `curve`: a curve of the clips, or contact:JOINT").Since(2);
  }
};

struct PoseGroup {
  static constexpr std::string_view kTable = "pose_groups";

  Text name;
  Fixed weight = 1_fx;

  void Describe(auto& f) const {
    f("name", name, "Its channels of one measure are normalised together").Required();
    f("weight", weight, "Multiplies their costs").Range(0_fx, 100_fx);
  }
};

// Turns one measured number into a feature: (value - mean) * gain.
struct FeatureScale {
  static constexpr std::string_view kTable = "feature_scales";

  Fixed mean;
  uint32_t gain = 0;  // In 256ths of a step for each metre, m/s or unit of direction.

  void Describe(auto& f) const {
    f("mean", mean).Range(-4096_fx, 4096_fx);
    f("gain", gain).Range(0, INT32_MAX);
  }
};

struct PoseSchema {
  static constexpr std::string_view kTable = "schemas";

  Text name;
  Slice<PoseChannel> channels;
  Slice<PoseGroup> groups;
  Slice<FeatureScale> scales;
  uint32_t unit_cost = 1;  // The sum of squares for being one deviation out in every channel.
  uint32_t permutations = 1;
  Fixed permutation_start;
  Fixed permutation_step = 0.1_fx;

  Fixed TimeOfPermutation(uint32_t permutation) const {
    return permutation_start + permutation_step * static_cast<int32_t>(permutation);
  }

  void Describe(auto& f) const {
    f("name", name);
    f("channels", channels, "What is compared").Range(1, kMaxFeatures / 2).Required();
    f("groups", groups, "Channels that are weighted together").Range(0, kMaxFeatures / 2);
    f("scales", scales).Range(0, kMaxFeatures).Internal();
    f("unit_cost", unit_cost).Range(1, 1 << 28).Internal();
    f("permutations", permutations, "At how many time offsets each pose is indexed")
        .Range(1, kMaxPermutations)
        .Since(2);
    f("permutation_start", permutation_start, "The first offset, in seconds")
        .Range(-2_fx, 2_fx)
        .Since(2);
    f("permutation_step", permutation_step, "The seconds from one offset to the next")
        .Range(0.01_fx, 0.5_fx)
        .Since(2);
  }
};

// A clip as a designer lists it in a database.
struct PoseClip {
  static constexpr std::string_view kTable = "pose_clips";

  Ref<Clip> clip;
  bool loop = false;
  bool mirror = false;
  Fixed bias;
  std::array<Fixed, 8> speeds{};
  Ref<Clip> partner;
  Vec2 target;
  Angle target_yaw;

  void Describe(auto& f) const {
    f("clip", clip, "An imported clip").Required();
    f("loop", loop, "Whether its end leads into its start; by default as its model says");
    f("mirror", mirror, "Also adds it with left and right swapped");
    f("bias", bias, "Added to the cost of its poses").Range(-2_fx, 2_fx);
    f("speeds", speeds, "Up to eight speeds to resample it at; by default 1").Range(0_fx, 4_fx);
    f("partner", partner, "The clip that the target plays meanwhile");
    f("target", target, "Where the target is as the clip starts: metres ahead and to the right")
        .Range(-50_fx, 50_fx);
    f("target_yaw", target_yaw, "The target's facing then, from the agent's");
  }
};

struct PoseRoot {
  static constexpr std::string_view kTable = "pose_roots";

  Vec2 position;  // From where the clip starts, facing east.
  Angle yaw;

  void Describe(auto& f) const {
    f("position", position).Range(-4096_fx, 4096_fx);
    f("yaw", yaw);
  }
};

// A bone in one pose, from the root. A curve is stored as a bone that is its value ahead.
struct PoseBone {
  static constexpr std::string_view kTable = "pose_bones";
  static constexpr int32_t kStepsPerMetre = 2048;

  std::array<int16_t, 3> position{};  // Ahead, to the right and up.
  Angle heading;

  void Describe(auto& f) const {
    f("position", position);
    f("heading", heading);
  }
};

struct BoneName {
  static constexpr std::string_view kTable = "bone_names";

  Text bone;
  bool is_curve = false;

  void Describe(auto& f) const {
    f("bone", bone);
    f("is_curve", is_curve).Since(2);
  }
};

// The bones of a clip that a matched agent can show, sampled evenly from its start to its end.
struct ClipPoses {
  static constexpr std::string_view kTable = "clip_poses";

  Ref<Clip> clip;
  Slice<BoneName> names;
  Slice<PoseBone> bones;  // For each pose, each of the names.

  void Describe(auto& f) const {
    f("clip", clip).Required();
    f("names", names).Range(1, 255);
    f("bones", bones);
  }
};

// One clip at one speed, sampled evenly from its start to its end, both included. A database has
// one in a row for each permutation of its schema.
struct PoseRun {
  static constexpr std::string_view kTable = "pose_runs";

  Ref<Clip> clip;
  Fixed seconds;
  Fixed bias;
  bool loop = false;
  Slice<PoseRoot> roots;  // Its poses. Their rows number the poses of the whole pack.
  Slice<PoseBone> bones;  // For each pose, each of its database's bones.

  void Describe(auto& f) const {
    f("clip", clip).Required();
    f("seconds", seconds).Range(0.01_fx, 1000_fx);
    f("bias", bias).Range(-2_fx, 2_fx);
    f("loop", loop);
    f("roots", roots).Range(2, kMaxPoses);
    f("bones", bones);
  }
};

struct Feature {
  static constexpr std::string_view kTable = "pose_features";

  int16_t value = 0;

  void Describe(auto& f) const { f("value", value); }
};

// A place in a search tree, which is balanced and so is wholly given by the order of its poses.
struct TreePose {
  static constexpr std::string_view kTable = "tree_poses";

  uint32_t pose = 0;  // From the database's first.

  void Describe(auto& f) const { f("pose", pose); }
};

enum class SearchMode : uint8_t { kExact, kPca };
constexpr std::string_view NamesOf(SearchMode /*unused*/) { return "exact pca"; }

struct PoseDatabase {
  static constexpr std::string_view kTable = "databases";
  static constexpr int32_t kAxisOne = 1 << 14;

  Text name;
  Ref<PoseSchema> schema;
  Slice<PoseClip> clips;
  SearchMode search = SearchMode::kExact;
  uint32_t components = 4;
  uint32_t candidates = 200;

  Slice<PoseRun> runs;
  Slice<BoneName> bones;
  Slice<Feature> features;  // Pose by pose.
  Slice<Feature> axes;      // The principal components, for SearchMode::kPca.
  Slice<TreePose> tree;     // The poses that can be chosen.

  void Describe(auto& f) const {
    f("name", name);
    f("schema", schema, "How its poses are compared").Required();
    f("clips", clips, "Its clips, which share a skeleton").Range(0, 4096);
    f("search", search, "Exact, or by principal components first");
    f("components", components, "How many of those the tree has").Range(1, 16);
    f("candidates", candidates, "How many of the nearest by them are scored in full")
        .Range(1, kMaxCandidates);
    f("runs", runs).Internal();
    f("bones", bones).Range(0, 255).Internal();
    f("features", features).Internal();
    f("axes", axes).Internal();
    f("tree", tree).Internal();
  }
};

enum class Occasion : uint8_t { kAlways, kCalm, kEngaged };
constexpr std::string_view NamesOf(Occasion /*unused*/) { return "always calm engaged"; }

// A database, and when a matcher searches it.
struct DatabaseUse {
  static constexpr std::string_view kTable = "database_uses";

  Ref<PoseDatabase> database;
  Occasion when = Occasion::kAlways;
  Vec2 speeds{0_fx, 1000_fx};
  Fixed permutation_time;

  void Describe(auto& f) const {
    f("database", database, "The database").Required();
    f("when", when, "Always, only with no target, or only with one");
    f("speeds", speeds, "Only while the wanted speed is from the first m/s to under the second")
        .Range(0_fx, 1000_fx);
    f("permutation_time", permutation_time, "The time offset of the query's permuted channels")
        .Range(-2_fx, 6_fx)
        .Since(2);
  }
};

enum class Interrupt : uint8_t { kNever, kOnChange, kAlways };
constexpr std::string_view NamesOf(Interrupt /*unused*/) { return "never on_change always"; }

// How far the drawn root may stand from the agent's true place, and how it comes back.
struct RootRecovery {
  Fixed distance;
  Fixed angle;
  Fixed time = 0.5_fx;
  Fixed translation_ratio = 1_fx;
  Fixed rotation_ratio = 1_fx;
  Fixed slip = 0.02_fx;
  Fixed steering = 10_fx;

  bool is_on() const { return distance != 0_fx || angle != 0_fx; }

  void Describe(auto& f) const {
    f("distance", distance, "The most metres between the drawn root and the true one")
        .Range(0_fx, 2_fx)
        .Since(2);
    f("angle", angle, "The most degrees between their facings").Range(0_fx, 120_fx).Since(2);
    f("time", time, "Seconds over which the query's trajectory closes the gap")
        .Range(0.05_fx, 5_fx)
        .Since(2);
    f("translation_ratio", translation_ratio, "The share of the distance that it closes")
        .Range(0_fx, 1_fx)
        .Since(2);
    f("rotation_ratio", rotation_ratio, "The share of the angle that it closes")
        .Range(0_fx, 1_fx)
        .Since(2);
    f("slip", slip, "Metres that the drawn root slides back for each metre that it travels")
        .Range(0_fx, 1_fx)
        .Since(2);
    f("steering", steering, "Degrees that it turns back for each metre that it travels")
        .Range(0_fx, 360_fx)
        .Since(2);
  }
};

struct Matcher {
  static constexpr std::string_view kTable = "matchers";

  Text name;
  Slice<DatabaseUse> databases;
  Fixed throttle = 0.1_fx;
  Vec2 window{0.2_fx, 0.2_fx};
  Fixed reselect = 0.3_fx;
  Fixed playing_bias = -0.02_fx;
  Fixed blend = 0.2_fx;
  uint32_t most_blends = kMaxBlends;
  Vec2 play_rate{0.5_fx, 1.5_fx};
  Interrupt interrupt = Interrupt::kNever;
  bool drop_pose = false;
  RootRecovery recovery;
  Slice<ClipPoses> shown;  // In the order of their clips. None if no channel reads a bone.

  void Describe(auto& f) const {
    f("name", name);
    f("databases", databases, "What it searches").Range(1, kMaxMatcherDatabases).Required();
    f("throttle", throttle, "Seconds between searches").Range(0_fx, 5_fx);
    f("window", window, "Seconds before and after the playing pose that cannot be jumped to")
        .Range(0_fx, 5_fx);
    f("reselect", reselect, "Seconds for which a pose that played cannot be chosen again")
        .Range(0_fx, 2_fx);
    f("playing_bias", playing_bias, "Added to the cost of playing on").Range(-2_fx, 2_fx);
    f("blend", blend, "Seconds that a jump blends for").Range(0_fx, 2_fx);
    f("most_blends", most_blends, "The most clips that play at once").Range(1, kMaxBlends);
    f("play_rate", play_rate, "The least and most rate at which clips follow the real speed")
        .Range(0.1_fx, 4_fx);
    f("interrupt", interrupt,
      "When the playing pose may not play on: never, once its database is out of use, or always");
    f("drop_pose", drop_pose, "Whether an interrupt also takes the query's pose from the history");
    f("recovery", recovery);
    f("shown", shown).Internal().Since(2);
  }
};

}  // namespace phalanx
