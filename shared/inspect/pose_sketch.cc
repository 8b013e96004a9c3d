#include "inspect/pose_sketch.h"

#include "sim/core/state.h"

namespace phalanx {
namespace {

// Draws the features as they were compared. A velocity or a heading starts at the position of the
// same bone and time, where the schema has that, and otherwise where the query measured it.
std::vector<PoseSketch::Mark> MarksOf(const FeatureMeter& meter, const PoseTrace::Query& query,
                                      std::span<const int16_t> features) {
  const std::span<const FeatureMeter::Channel> channels = meter.channels();
  const auto vector_of = [&](size_t i, const FeatureMeter::Reading& reading) {
    return ToWorld(meter.Recall(channels[i], features), Direction(reading.axes.heading));
  };
  std::vector<PoseSketch::Mark> marks;
  for (size_t i = 0; i < channels.size(); ++i) {
    const PoseChannel& def = channels[i].def;
    const std::optional<FeatureMeter::Reading>& reading = query.readings[i];
    if (!reading || def.measure == Measure::kCurve) continue;
    PoseSketch::Mark mark{def.measure, channels[i].bone != kRootBone, def.at, reading->sample};
    if (def.measure != Measure::kPosition) mark.arrow = vector_of(i, *reading);
    for (size_t k = 0; k < channels.size(); ++k) {
      const PoseChannel& other = channels[k].def;
      const std::optional<FeatureMeter::Reading>& place = query.readings[k];
      if (place && other.measure == Measure::kPosition && channels[k].bone == channels[i].bone &&
          other.at == def.at && other.role == def.role && other.permute == def.permute)
        mark.point = place->axes.position + vector_of(k, *place);
    }
    marks.push_back(mark);
  }
  return marks;
}

}  // namespace

std::optional<PoseSketch> SketchPoseSearch(const State& state) {
  const auto& library = state.Get<PoseLibrary>();
  const auto& trace = state.Get<PoseTrace>();
  const uint32_t pose = trace.chosen != PoseMatch::kNone ? trace.chosen : trace.playing;
  std::optional<PoseSketch> sketch;
  for (const PoseTrace::Query& query : trace.queries) {
    const FeatureMeter& meter = library.MeterOf(state.pack().databases[query.database].schema);
    const PoseIndex& index = library.IndexOf(query.database);
    sketch = PoseSketch{MarksOf(meter, query, query.features)};
    if (!index.poses().Has(pose)) continue;
    sketch->chosen = MarksOf(meter, query, index.FeaturesOf(pose));
    break;
  }
  return sketch;
}

}  // namespace phalanx
