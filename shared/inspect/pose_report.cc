#include "inspect/pose_report.h"

#include "sim/core/state.h"

namespace phalanx {
namespace {

std::string LabelOfChannel(const Pack& pack, const PoseChannel& channel) {
  std::string label = channel.role == ChannelRole::kTarget ? "target's " : "";
  if (channel.bone.count != 0) label.append(pack.Read(channel.bone)).append(" ");
  label.append(channel.curve.count != 0 ? pack.Read(channel.curve) : NameOf(channel.measure));
  if (channel.origin_role == ChannelRole::kTarget) {
    label.append(" from target's ")
        .append(channel.origin.count != 0 ? pack.Read(channel.origin) : "root");
  } else if (channel.origin.count != 0) {
    label.append(" from ").append(pack.Read(channel.origin));
  }
  if (channel.at != 0_fx)
    label.append(" at ")
        .append(Field{.type = FieldType::kFixed}.Format(channel.at.raw))
        .append(" s");
  return label;
}

}  // namespace

std::vector<PoseReport> ReportPoseSearch(const State& state, size_t best) {
  const Pack& pack = state.pack();
  const auto& library = state.Get<PoseLibrary>();
  const auto& trace = state.Get<PoseTrace>();
  std::vector<PoseReport> reports;
  for (const PoseTrace::Query& query : trace.queries) {
    const PoseSchema& schema = pack.schemas[pack.databases[query.database].schema];
    const FeatureMeter& meter = library.MeterOf(pack.databases[query.database].schema);
    const PoseIndex& index = library.IndexOf(query.database);
    PoseReport& report = reports.emplace_back(PoseReport{query.database});
    for (const FeatureMeter::Channel& channel : meter.channels()) {
      report.channels.push_back({LabelOfChannel(pack, channel.def),
                                 meter.Recall(channel, query.features), channel.def.features()});
    }

    const auto add = [&](uint32_t pose, bool playing) {
      const Ref<PoseRun> run = library.runs().RunOf(pose);
      const Fixed extra = playing ? trace.playing_bias : 0_fx;
      PoseReport::Candidate candidate{
          .run = run,
          .time = library.runs().TimeOf(run, pose),
          .playing = playing,
          .chosen = playing ? trace.chosen == PoseMatch::kNone : trace.chosen == pose,
          .cost = FromSquares(index.CostOf(query.features, pose), schema) + extra,
          .bias = pack.pose_runs[run].bias + extra};
      for (const FeatureMeter::Channel& channel : meter.channels()) {
        int64_t squares = 0;
        for (uint32_t i = channel.first; i < channel.first + channel.def.features(); ++i) {
          const int64_t gap = query.features[i] - index.FeaturesOf(pose)[i];
          squares += gap * gap;
        }
        candidate.channel_costs.push_back(FromSquares(squares, schema));
      }
      report.candidates.push_back(std::move(candidate));
    };
    if (index.poses().Has(trace.playing)) add(trace.playing, true);
    for (const PoseMatch match : index.Rank(query.features, trace.barred, best))
      add(match.pose, false);
  }
  return reports;
}

}  // namespace phalanx
