#include "tests/sim/animation/motion_matching/course.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "bake/models/import.h"
#include "bake/models/settings_writer.h"
#include "bake/scenario/bake.h"
#include "program/installation.h"
#include "sim/agents/bodies.h"
#include "sim/animation/motion_matching/pose_choice.h"
#include "sim/world.h"

namespace phalanx {
namespace {

constexpr std::array<const char*, 2> kToes = {"LeftToeBase", "RightToeBase"};
constexpr glm::dvec3 kUp(0, 0, 1);
// A toe is on the ground where, in the capture itself, it is this low and this slow.
constexpr double kContactHeight = 0.1;
constexpr double kContactSpeed = 0.25;

constexpr std::array<const char*, 3> kLooped = {"Stand", "Walk", "Run"};

constexpr std::string_view kScenario = R"(
rules = 2
content = ["mod"]
map = { size = [200, 200] }

[schemas.capture]
groups = [{ name = "feet", weight = 1 }, { name = "path", weight = 1 }]
channels = [
  { measure = "position", bone = "LeftFoot", group = "feet" },
  { measure = "position", bone = "RightFoot", group = "feet" },
  { measure = "velocity", bone = "LeftFoot", group = "feet" },
  { measure = "velocity", bone = "RightFoot", group = "feet" },
  { measure = "velocity", bone = "Hips", weight = 0.5 },
  { measure = "position", at = 0.3, group = "path" },
  { measure = "position", at = 0.6, group = "path" },
  { measure = "position", at = 1, group = "path" },
  { measure = "heading", at = 0.3, group = "path", weight = 0.5 },
  { measure = "heading", at = 0.6, group = "path", weight = 0.5 },
  { measure = "heading", at = 1, group = "path", weight = 0.5 },
  { measure = "curve", curve = "contact:LeftToeBase", weight = 0.3 },
  { measure = "curve", curve = "contact:RightToeBase", weight = 0.3 },
]

[matchers.capture]
databases = [{ database = "capture" }]
playing_bias = -0.04
recovery = { distance = 0.4, angle = 60, slip = 0.01, steering = 0 }

[animations]
walker = { idle = ["male/StandLoop"], move = ["male/WalkLoop"], move_speed = 1.295 }
runner = { idle = ["male/StandLoop"], move = ["male/RunLoop"], move_speed = 4.9 }

[units]
matched = { animations = "walker", matcher = "capture", acceleration = 2.5, turn_rate = 120 }
walker = { animations = "walker", acceleration = 2.5, turn_rate = 120 }
runner = { animations = "runner", acceleration = 2.5, turn_rate = 120 }
)";

double DoubleOf(Fixed f) { return f.raw / 65536.0; }
Fixed FixedOf(double real) { return Fixed::FromRaw(std::llround(real * 65536)); }

struct Toe {
  glm::dvec3 position{0};
  double contact = 0;  // 1 on the ground; clips blend it as they do the position.
};

Toe ToeIn(const Take& take, const char* joint, double time) {
  const int node = take.model().FindNode(joint);
  const auto on_stage = [&](double at) {
    const RootMotion root = take.MotionAt(at);
    return root.position + glm::angleAxis(root.yaw, kUp) * take.JointsAt(at)[node].position;
  };
  const double from = std::clamp(time - kOneFrame / 2, 0.0, take.seconds() - kOneFrame);
  const double speed = glm::distance(on_stage(from), on_stage(from + kOneFrame)) / kOneFrame;
  const glm::dvec3 position = take.JointsAt(time)[node].position;
  return {position, position.z < kContactHeight && speed < kContactSpeed ? 1.0 : 0.0};
}

// A toe of agent 0, as a shader would place it.
Toe ToeOf(const World& world, const ModelLibrary& models, const char* joint) {
  const Pose pose = PoseOf(world.state(), 0, {}, Detail::kNear);
  const double first = pose.weights[0] / 255.0;
  const double second = pose.weights[1] / 255.0;
  const std::array weights = {(1 - first) * (1 - second), first * (1 - second), second};
  Toe toe;
  for (size_t slot = 0; slot < weights.size(); ++slot) {
    if (weights[slot] == 0) continue;
    const Clip& clip = world.pack().clips[pose.slots[slot].clip];
    const Toe own = ToeIn(*models.FindTake(world.pack().Read(clip.name)), joint,
                          DoubleOf(pose.slots[slot].frame) / clip.frame_rate);
    toe.position += own.position * weights[slot];
    toe.contact += own.contact * weights[slot];
  }
  const auto& bodies = world.Get<Bodies>();
  const Marker root =
      world.Get<Matching>().GapOf(0).AddTo({WithZ(bodies.position[0]), bodies.yaw[0]});
  toe.position =
      glm::angleAxis(glm::radians(DoubleOf(root.heading.Degrees())), kUp) * toe.position +
      glm::dvec3(DoubleOf(root.position.x), DoubleOf(root.position.y), 0);
  return toe;
}

}  // namespace

Capture::Capture(const std::string& data) {
  std::error_code absent;
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(data + "/bvh/accad-male1", absent)) {
    if (entry.path().extension() == ".bvh") files.insert(entry.path());
  }
  if (files.empty()) return;
  std::string settings = "file = 'Stand.bvh'\nscale = 0.01\n";
  std::filesystem::create_directories(folder_.Path("mod/models"));
  for (const std::filesystem::path& file : files) {
    const std::string stem = file.stem().string();
    const std::string& name = names_.emplace_back(stem.substr(stem.rfind('_') + 1));
    std::filesystem::copy_file(file, folder_.Path(fmt::format("mod/models/{}.bvh", name)));
    settings +=
        fmt::format("[clips.{0}]\nfile = '{0}.bvh'\nloop = false\nroot_motion = 'turn'\n", name);
    if (std::ranges::count(kLooped, name) == 0) continue;
    // Cut where `content import` would.
    const GuessedSettings guessed(std::make_shared<const Model>(ImportModel(file).value().model),
                                  0.01);
    const Cycle cycle = guessed.clips[0].cycle.value_or(Cycle{0, guessed.clips[0].seconds});
    settings += fmt::format(
        "[clips.{0}Loop]\nfrom = '{0}'\nstart = {1:.4f}\nend = {2:.4f}\nloop = true\nclose_seam = "
        "true\n",
        name, cycle.start, cycle.end);
  }
  ModelLibrary::Rows rows;
  Diagnostics diagnostics;
  models_.AddFile(folder_.Write("mod/models/male.toml", settings), folder_.Path("mod"), rows,
                  diagnostics);
  if (!diagnostics.ok()) throw std::runtime_error(diagnostics.errors()[0]);
  Pack scratch;
  for (const SourceNode& row : rows.clips)
    models_.AddMirror(scratch.clips.Append({scratch.AddText(row.key)}), scratch);
}

Pack Capture::Bake(const std::string& unit, const std::string& speeds,
                   const std::vector<std::string>& overrides) const {
  std::string text(kScenario);
  text += "[databases.capture]\nschema = 'capture'\nclips = [\n";
  std::vector<std::string> clips = {"StandLoop", "WalkLoop", "RunLoop"};
  clips.insert(clips.end(), names_.begin(), names_.end());
  for (const std::string& clip : clips)
    text += fmt::format("{{ clip = 'male/{}', mirror = true, speeds = {} }},\n", clip, speeds);
  // The actor sets off more gently than the agent does.
  text += "{ clip = 'male/StandToWalk', mirror = true, speeds = [1.5] },\n";
  text += fmt::format("]\n[[army]]\nteam = 'red'\nunit = '{}'\ncount = 1\nat = [100, 100]\n", unit);
  absl::StatusOr<Pack> pack = BakeScenario(folder_.Write("course.toml", text),
                                           {*FindStandardContent(), {}, overrides}, registry_);
  if (!pack.ok()) throw std::runtime_error(Message(pack.status()));
  return *std::move(pack);
}

CourseResult Capture::Run(const Pack& pack) const {
  World world(std::make_shared<Pack>(pack), registry_, 1);
  world.mutable_state().Get<PoseTrace>().watched = 0;
  const double step = 1.0 / pack.rate().per_second;
  std::array<Toe, 2> toes;
  CourseResult result;
  double contact = 0;
  for (size_t part = 0; part < kCourse.size(); ++part) {
    const Angle yaw = Angle::FromDegrees(FixedOf(kCourse[part].yaw));
    for (int tick = 0; tick < kCourse[part].seconds / step; ++tick) {
      auto& intents = world.mutable_state().Get<Intents>();
      intents.Go(0, Direction(yaw) * FixedOf(kCourse[part].speed));
      intents.yaw[0] = yaw;
      world.Advance();

      for (const PoseTrace::Query& query : world.Get<PoseTrace>().queries)
        result.queries.push_back(query.features);
      if (const MatchedAgent* matched = world.Get<Matching>().Find(0)) {
        const Clip& clip = pack.clips[pack.pose_runs[matched->playing().run].clip];
        result.clips[part][std::string(pack.Read(clip.name))] += step;
      }
      const Vec2 gap = world.Get<Matching>().GapOf(0).position;
      result.widest_gap =
          std::max(result.widest_gap, 100 * std::hypot(DoubleOf(gap.x), DoubleOf(gap.y)));
      for (size_t side = 0; side < toes.size(); ++side) {
        const Toe toe = ToeOf(world, models_, kToes[side]);
        if (toe.contact > 0.5 && toes[side].contact > 0.5) {
          const glm::dvec3 slip = toe.position - toes[side].position;
          result.sliding += 100 * std::hypot(slip.x, slip.y);
          contact += step;
        }
        toes[side] = toe;
      }
    }
  }
  result.sliding /= contact;
  for (const PoseRun& run : pack.pose_runs) {
    const Take* take = models_.FindTake(pack.Read(pack.clips[run.clip].name));
    if (run.loop && take != nullptr)
      result.widest_seam = std::max(result.widest_seam, 100 * SeamOf(*take));
  }
  return result;
}

}  // namespace phalanx
