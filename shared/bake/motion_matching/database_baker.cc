#include "bake/motion_matching/database_baker.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bake/models/guess.h"
#include "bake/models/loops.h"
#include "bake/motion_matching/feature_scaling.h"
#include "bake/motion_matching/pose_sampler.h"
#include "bake/motion_matching/search_tree.h"
#include "bake/motion_matching/shown_clips.h"
#include "bake/read/as_double.h"
#include "io/spelling.h"
#include "sim/animation/motion_matching/pose_runs.h"

namespace phalanx {
namespace {

constexpr Fixed kSlowestResampling = 0.25_fx;

// Identifies a skeleton by the set of its (joint, parent) names.
std::set<std::pair<std::string, std::string>> SkeletonOf(const Take& take) {
  std::set<std::pair<std::string, std::string>> joints;
  const std::vector<ModelNode>& nodes = take.model().nodes;
  for (const ModelNode& node : nodes) {
    if (!node.is_joint) continue;
    const bool has_parent = node.parent >= 0 && nodes[node.parent].is_joint;
    joints.emplace(node.name, has_parent ? nodes[node.parent].name : "");
  }
  return joints;
}

class DatabaseBaker {
 public:
  DatabaseBaker(ModelLibrary& models, const Binder& binder, Pack& pack, Diagnostics& diagnostics)
      : models_(models), binder_(binder), pack_(pack), diagnostics_(diagnostics) {}

  void Bake() {
    for (const PoseSchema& schema : pack_.schemas) CheckSchema(schema);
    for (const PoseDatabase& database : pack_.databases) CheckDatabase(database);
    for (PoseDatabase& database : pack_.databases) {
      if (diagnostics_.ok()) Sample(database);
    }
    if (!diagnostics_.ok()) return;
    const PoseRuns runs(pack_);
    for (uint32_t row = 0; row < pack_.schemas.rows(); ++row)
      MeasureAll(runs, Ref<PoseSchema>::At(row));
    for (PoseDatabase& database : pack_.databases) BuildSearchTree(database, pack_);
    if (pack_.rules() >= 2) BakeShownClips(models_, pack_);
  }

 private:
  // The other character, whom a run's target channels measure.
  struct Partner {
    Ref<Clip> clip;
    const Take* take = nullptr;
    std::optional<Marker> start;
    double speed = 1;
  };

  template <class Row>
  void Fail(const Column<Row>& table, const Row& row, const std::string& field,
            const std::string& cause) {
    const auto index = static_cast<uint32_t>(&row - table.data());
    diagnostics_.Error(binder_.PlaceOf(std::string(Row::kTable), index, field).value_or(Place()),
                       cause);
  }

  std::string NameOfClip(Ref<Clip> clip) const { return Quote(pack_.Read(pack_.clips[clip].name)); }
  const Take* TakeOf(Ref<Clip> clip) {
    return clip ? models_.FindTake(pack_.Read(pack_.clips[clip].name)) : nullptr;
  }

  void CheckSchema(const PoseSchema& schema) {
    std::vector<std::string> groups;
    for (const PoseGroup& group : pack_.pose_groups[schema.groups])
      groups.emplace_back(pack_.Read(group.name));
    for (const PoseChannel& channel : pack_.pose_channels[schema.channels]) {
      if ((channel.measure == Measure::kCurve) != (channel.curve.count != 0)) {
        Fail(pack_.pose_channels, channel, "curve",
             "`measure = \"curve\"` and the name of a `curve` go together, and need rules 2");
      } else if (channel.curve.count != 0 && channel.bone.count + channel.origin.count != 0) {
        Fail(pack_.pose_channels, channel, "curve", "a curve has no `bone` and no `origin`");
      }
      const std::string group(pack_.Read(channel.group));
      if (group.empty() || std::ranges::find(groups, group) != groups.end()) continue;
      Fail(pack_.pose_channels, channel, "group",
           fmt::format("the schema has no group {}{}", Quote(group), Suggest(group, groups)));
    }
    if (const uint32_t size = FeatureMeter(pack_, schema).size(); size > kMaxFeatures) {
      Fail(pack_.schemas, schema, "channels",
           fmt::format("the channels come to {} numbers, and the limit is {}", size, kMaxFeatures));
    }
  }

  // The channels that may read a database's poses. Any schema that is searched beside it may do so,
  // through the pose history.
  std::vector<const PoseChannel*> ChannelsOver(const PoseDatabase& database) const {
    std::set<Ref<PoseSchema>> schemas = {database.schema};
    for (const Matcher& matcher : pack_.matchers) {
      const std::span<const DatabaseUse> uses = pack_.database_uses[matcher.databases];
      const auto is_it = [&](const DatabaseUse& use) {
        return &pack_.databases[use.database] == &database;
      };
      if (std::ranges::none_of(uses, is_it)) continue;
      for (const DatabaseUse& use : uses) schemas.insert(pack_.databases[use.database].schema);
    }
    std::vector<const PoseChannel*> channels;
    for (const Ref<PoseSchema> schema : schemas) {
      for (const PoseChannel& channel : pack_.pose_channels[pack_.schemas[schema].channels])
        channels.push_back(&channel);
    }
    return channels;
  }

  void CheckBone(const PoseChannel& channel, const std::string& field, std::string_view name,
                 Ref<Clip> clip) {
    const Model& model = TakeOf(clip)->model();
    if (name.empty() || model.FindNode(name) >= 0) return;
    std::vector<std::string> joints(model.nodes.size());
    std::ranges::transform(model.nodes, joints.begin(), &ModelNode::name);
    Fail(pack_.pose_channels, channel, field,
         fmt::format("unknown bone {}: the skeleton of {} has none{}", Quote(name),
                     NameOfClip(clip), Suggest(name, joints)));
  }

  void CheckCurve(const PoseChannel& channel, Ref<Clip> clip) {
    const std::string_view name = pack_.Read(channel.curve);
    std::vector<std::string> known;
    for (const ClipCurve& curve : pack_.clip_curves) known.emplace_back(pack_.Read(curve.name));
    if (const Text joint = ContactJointOf(pack_, channel.curve); joint.count != 0)
      return CheckBone(channel, "curve", pack_.Read(joint), clip);
    if (name.empty() || std::ranges::count(known, name) > 0) return;
    Fail(pack_.pose_channels, channel, "curve",
         fmt::format("no clip has the curve {}{}", Quote(name), Suggest(name, known)));
  }

  // Under rules 1 a database could make a clip loop, but could not stop it.
  bool Loops(const PoseClip& entry) {
    const auto row = static_cast<uint32_t>(&entry - pack_.pose_clips.data());
    const std::string table(PoseClip::kTable);
    const bool decides = pack_.rules() >= 2 && binder_.IsGiven(table, row, "loop");
    const Take& take = *TakeOf(entry.clip);
    if (!entry.loop && (decides || !take.settings().loop)) return false;
    const std::string warning =
        WarningOfSeam(take, std::string(pack_.Read(pack_.clips[entry.clip].name)));
    if (!warning.empty())
      diagnostics_.Warn(binder_.PlaceOf(table, row, "loop").value_or(Place()), warning);
    return true;
  }

  bool CheckHasModel(const PoseClip& entry, const std::string& field, Ref<Clip> clip) {
    if (TakeOf(clip) != nullptr) return true;
    Fail(pack_.pose_clips, entry, field,
         fmt::format("the clip {} has no skeleton, as it was not imported from a model",
                     NameOfClip(clip)));
    return false;
  }

  void CheckDatabase(const PoseDatabase& database) {
    const std::span<const PoseClip> entries = pack_.pose_clips[database.clips];
    const std::string name = Quote(pack_.Read(database.name));
    if (entries.empty())
      Fail(pack_.databases, database, "clips", fmt::format("the database {} is empty", name));
    const std::vector<const PoseChannel*> channels = ChannelsOver(database);
    Ref<Clip> first;
    for (const PoseClip& entry : entries) {
      const auto too_slow = [](Fixed speed) { return speed != 0_fx && speed < kSlowestResampling; };
      if (std::ranges::any_of(entry.speeds, too_slow))
        Fail(pack_.pose_clips, entry, "speeds", "speeds must be from 0.25 to 4");
      if (entry.partner && CheckHasModel(entry, "partner", entry.partner)) {
        for (const PoseChannel* channel : channels) {
          if (channel->role == ChannelRole::kTarget)
            CheckBone(*channel, "bone", pack_.Read(channel->bone), entry.partner);
          if (channel->origin_role == ChannelRole::kTarget)
            CheckBone(*channel, "origin", pack_.Read(channel->origin), entry.partner);
        }
      }
      if (!CheckHasModel(entry, "clip", entry.clip)) continue;
      if (!first) first = entry.clip;
      if (SkeletonOf(*TakeOf(entry.clip)) == SkeletonOf(*TakeOf(first))) continue;
      Fail(pack_.pose_clips, entry, "clip",
           fmt::format("{} and {} have different skeletons, and cannot share the database {}",
                       NameOfClip(entry.clip), NameOfClip(first), name));
    }
    for (size_t i = 0; first && i < channels.size(); ++i) {
      CheckBone(*channels[i], "bone", pack_.Read(channels[i]->bone), first);
      CheckBone(*channels[i], "origin", pack_.Read(channels[i]->origin), first);
      CheckCurve(*channels[i], first);
    }
  }

  Slice<BoneName> NameBones(const PoseDatabase& database) {
    const uint32_t first = pack_.bone_names.rows();
    std::set<std::pair<std::string_view, bool>> named;
    for (const PoseChannel* channel : ChannelsOver(database)) {
      for (const BoneName name :
           {BoneName{channel->bone}, BoneName{channel->origin}, BoneName{channel->curve, true},
            BoneName{ContactJointOf(pack_, channel->curve)}}) {
        if (name.bone.count != 0 && named.emplace(pack_.Read(name.bone), name.is_curve).second)
          pack_.bone_names.push_back(name);
      }
    }
    return {first, pack_.bone_names.rows() - first};
  }

  void Sample(PoseDatabase& database) {
    database.bones = NameBones(database);
    database.runs.first = pack_.pose_runs.rows();
    for (const PoseClip& listed : pack_.pose_clips[database.clips]) {
      PoseClip entry = listed;
      entry.loop = Loops(listed);
      AddRuns(entry, database);
      if (!entry.mirror) continue;
      PoseClip mirrored = entry;
      mirrored.clip = models_.AddMirror(entry.clip, pack_);
      if (entry.partner) mirrored.partner = models_.AddMirror(entry.partner, pack_);
      mirrored.target.y = -entry.target.y;
      mirrored.target_yaw = Angle::FromRaw(-entry.target_yaw.raw);
      AddRuns(mirrored, database);
    }
    database.runs.count = pack_.pose_runs.rows() - database.runs.first;

    const std::string name = Quote(pack_.Read(database.name));
    if (IsFull()) {
      Fail(pack_.databases, database, "clips",
           fmt::format("with {} the pack passes the limit of {} poses or {} sampled clips", name,
                       kMaxPoses, Ref<PoseRun>::kNone - 1));
    } else if (std::ranges::none_of(pack_.pose_runs[database.runs], CountChoosable)) {
      Fail(pack_.databases, database, "clips",
           fmt::format("the database {} is empty: no clip of it loops or lasts 0.3 s", name));
    } else if (const Ref<Clip> gait = GaitOnTheSpot(database)) {
      Fail(
          pack_.databases, database, "clips",
          fmt::format("no clip of the database {} has root motion, so a search cannot tell {} from "
                      "standing; use clips that travel, or leave the unit without a matcher",
                      name, NameOfClip(gait)));
    }
  }

  // Finds a clip named as a gait, if no clip in the database has root motion.
  Ref<Clip> GaitOnTheSpot(const PoseDatabase& database) {
    const auto stays = [](const PoseRoot& root) {
      return Within(root.position, 0.01_fx) && root.yaw == Angle{};
    };
    Ref<Clip> gait;
    for (const PoseRun& run : pack_.pose_runs[database.runs]) {
      if (!std::ranges::all_of(pack_.pose_roots[run.roots], stays)) return {};
      const std::string_view name = pack_.Read(pack_.clips[run.clip].name);
      if (!gait && GuessFromName(name.substr(name.find('/') + 1)).category == Category::kMove)
        gait = run.clip;
    }
    return gait;
  }

  bool IsFull() const {
    return pack_.pose_roots.rows() > kMaxPoses || pack_.pose_runs.rows() >= Ref<PoseRun>::kNone;
  }

  void AddRuns(const PoseClip& entry, const PoseDatabase& database) {
    std::array speeds = entry.speeds;
    if (speeds == decltype(speeds){}) speeds[0] = 1_fx;
    for (const Fixed speed : speeds) {
      if (speed == 0_fx || IsFull()) continue;
      Partner partner{
          .clip = entry.partner, .take = TakeOf(entry.partner), .speed = AsDouble(speed)};
      if (entry.partner || entry.target != Vec2{})
        partner.start = Marker{}.Carry({WithZ(entry.target), entry.target_yaw});

      PoseRun run =
          SampleRun(*TakeOf(entry.clip), entry.clip, partner.speed, database.bones, pack_);
      run.bias = entry.bias;
      run.loop = entry.loop;
      // Permutations share their bones, but each has roots of its own, as those number the poses.
      const std::span<const PoseRoot> sampled = pack_.pose_roots[run.roots];
      const std::vector<PoseRoot> roots(sampled.begin(), sampled.end());
      for (uint32_t i = 0; i < pack_.schemas[database.schema].permutations; ++i) {
        if (i > 0) run.roots = pack_.pose_roots.AppendAll(roots);
        pack_.pose_runs.push_back(run);
        partners_.push_back(partner);
      }
    }
  }

  void Read(const PoseRuns& runs, Ref<PoseRun> run, const FeatureMeter& meter,
            std::vector<PoseReadings>& poses) const {
    const Partner& partner = partners_[run.index];
    const Fixed permutation_time =
        pack_.schemas[pack_.databases[runs.DatabaseOf(run)].schema].TimeOfPermutation(
            run.index - runs.PermutationsOf(run).first);
    for (uint32_t step = 0; step < runs[run].roots.count; ++step) {
      const Fixed time = runs.TimeOf(run, runs[run].roots.first + step);
      const ClipPoseSource self(runs, run, time);
      const PartnerPoseSource target(pack_, partner.clip, partner.take,
                                     partner.start.value_or(Marker{}), partner.speed, time);
      const Subjects subjects{self, self.At(kRootBone, {}), partner.start ? &target : nullptr,
                              partner.take != nullptr, permutation_time};
      PoseReadings& readings = poses.emplace_back();
      for (const FeatureMeter::Channel& channel : meter.channels()) {
        const auto reading = FeatureMeter::Read(channel, subjects);
        readings.push_back(reading ? std::optional(reading->value) : std::nullopt);
      }
    }
  }

  // The databases of one schema are normalised together, so that one query serves them all.
  void MeasureAll(const PoseRuns& runs, Ref<PoseSchema> schema) {
    std::vector<PoseReadings> poses;
    const FeatureMeter unscaled(pack_, pack_.schemas[schema]);
    for (PoseDatabase& database : pack_.databases) {
      if (database.schema != schema) continue;
      const size_t before = poses.size();
      for (uint32_t run = 0; run < database.runs.count; ++run)
        Read(runs, Ref<PoseRun>::At(database.runs.first + run), unscaled, poses);
      database.features = {
          pack_.pose_features.rows() + static_cast<uint32_t>(before) * unscaled.size(),
          static_cast<uint32_t>(poses.size() - before) * unscaled.size()};
    }
    ScaleFeatures(poses, pack_.schemas[schema], pack_);

    const FeatureMeter meter(pack_, pack_.schemas[schema]);
    for (const PoseReadings& readings : poses) {
      Features features{};
      for (size_t i = 0; i < readings.size(); ++i) {
        if (const std::optional<Vec3>& reading = readings[i])
          meter.Write(meter.channels()[i], *reading, features);
      }
      for (uint32_t i = 0; i < meter.size(); ++i) pack_.pose_features.push_back({features[i]});
    }
  }

  ModelLibrary& models_;
  const Binder& binder_;
  Pack& pack_;
  Diagnostics& diagnostics_;
  std::vector<Partner> partners_;  // By run.
};

}  // namespace

void BakePoseDatabases(ModelLibrary& models, const Binder& binder, Pack& pack,
                       Diagnostics& diagnostics) {
  DatabaseBaker(models, binder, pack, diagnostics).Bake();
}

}  // namespace phalanx
