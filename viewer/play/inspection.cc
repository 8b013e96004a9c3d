#include "viewer/play/inspection.h"

#include <fmt/core.h>

#include <algorithm>

#include "inspect/pose_report.h"
#include "inspect/pose_sketch.h"
#include "scene/scene.h"
#include "sim/agents/agents.h"
#include "sim/ai/think.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/root_motion/source_pool.h"
#include "sim/world.h"
#include "stream/stream_receiver.h"

namespace phalanx::viewer {
namespace {

InspectedPart DescribeColumns(const World& world, uint32_t row) {
  InspectedPart part{"Columns"};
  for (const ColumnView& column : world.columns()) {
    if (column.kind != Rows::kAgents) continue;
    for (const Field& field : column.fields) {
      std::string values;
      for (uint32_t element = 0; element < field.count; ++element)
        values.append(element > 0 ? "  " : "")
            .append(field.Format(field.Read(column.row(row), element)));
      part.lines.emplace_back(
          fmt::format("{}{}{}", column.name, field.name.empty() ? "" : ".", field.name), values);
    }
  }
  return part;
}

InspectedPart DescribeAnimation(const World& world, uint32_t row) {
  InspectedPart part{"Animation",
                     {{"state", std::string(NameOf(world.Get<Animations>().StateOf(row)))}}};
  const Pose pose = PoseOf(world.state(), row, {}, Detail::kNear);
  const Float3 shares = BlendShares(pose.weights);
  for (size_t i = 0; i < shares.size(); ++i) {
    const PoseSlot& slot = pose.slots[i];
    if (!slot.clip || shares[i] == 0) continue;
    part.lines.emplace_back(
        world.pack().Read(world.pack().clips[slot.clip].name),
        fmt::format("{:.0f}%, frame {:.1f}", shares[i] * 100, ToFloat(slot.frame)));
  }
  return part;
}

InspectedPart DescribeSources(const World& world, uint32_t row) {
  InspectedPart part{"Sources"};
  for (const Source& source : world.Get<Sources>().pool.Of(row)) {
    part.lines.emplace_back(
        world.pack().Read(world.pack().sources[source.def].name),
        fmt::format("{}, tick {} of {}", NameOf(source.phase), source.elapsed / Fixed::kOne,
                    source.duration / Fixed::kOne));
  }
  return part;
}

}  // namespace

void Inspector::AfterTick(const World& world) {
  if (!watched_) return;
  const Pack& pack = world.pack();
  const std::string tick = std::to_string(world.tick().count);
  if (const auto& steps = world.Get<TreeTrace>().steps; !steps.empty()) {
    thought_.lines = {{"tick", tick}};
    for (const TreeTrace::Step& step : steps) {
      const TreeNode& node = pack.tree_nodes[step.node];
      thought_.lines.emplace_back(fmt::format("{:{}}{} {}", "", 2 * step.depth,
                                              pack.Read(node.type), pack.Read(node.label)),
                                  NameOf(step.status));
    }
  }
  if (std::optional<PoseSketch> sketch = SketchPoseSearch(world.state()))
    sketch_ = std::make_shared<const PoseSketch>(*std::move(sketch));
  const std::vector<PoseReport> reports = ReportPoseSearch(world.state(), 3);
  if (!reports.empty()) search_.lines = {{"tick", tick}};
  for (const PoseReport& report : reports) {
    for (const PoseReport::Candidate& one : report.candidates) {
      search_.lines.emplace_back(
          fmt::format("{} at {:.2f} s", pack.Read(pack.clips[pack.pose_runs[one.run].clip].name),
                      ToFloat(one.time)),
          fmt::format("{:.3f}{}{}", ToFloat(one.cost), one.playing ? " playing" : "",
                      one.chosen ? " chosen" : ""));
      for (size_t i = 0; one.chosen && i < report.channels.size(); ++i) {
        search_.lines.emplace_back("    " + report.channels[i].label,
                                   fmt::format("{:.3f}", ToFloat(one.channel_costs[i])));
      }
    }
  }
}

std::vector<InspectedPart> Inspector::Describe(const World& world, AgentId id) {
  if (std::exchange(watched_, id) != id) {
    thought_.lines = search_.lines = {};
    sketch_.reset();
  }
  const auto& agents = world.Get<Agents>();
  const uint32_t row = id.index();
  if (row >= agents.rows() || agents.id[row] != id || agents.life[row] == Life::kAbsent) return {};
  const InspectedPart who{
      "Agent",
      {{"id", std::to_string(id.raw)},
       {"unit", std::string(world.pack().Read(world.pack().units[agents.unit[row]].name))}}};
  return {who,     DescribeAnimation(world, row), DescribeSources(world, row), thought_,
          search_, DescribeColumns(world, row)};
}

std::vector<InspectedPart> DescribeSeen(const Pack& pack, std::span<const SeenAgent> agents,
                                        uint32_t alias) {
  const auto agent = std::ranges::find(agents, alias, &SeenAgent::alias);
  if (agent == agents.end() || agent->unit >= pack.units.size()) return {};
  const bool plays = agent->montage.slot < kCategories * kSlotsPerCategory;
  InspectedPart sources{"Sources"};
  if (const RootMotionTrack& root_motion = agent->root_motion;
      root_motion.def.index < pack.sources.size()) {
    sources.lines.emplace_back(pack.Read(pack.sources[root_motion.def].name),
                               fmt::format("since tick {}", root_motion.begun.count));
  }
  const auto [ice, fire, poison] = agent->elements;
  return {
      {"Agent",
       {{"alias", std::to_string(alias)},
        {"unit", std::string(pack.Read(pack.units[agent->unit].name))}}},
      {"Animation", {{"montage", plays ? std::string(NameOf(agent->montage.category())) : "none"}}},
      sources,
      {"Columns",
       {{"position",
         fmt::format("{:.2f}  {:.2f}", ToFloat(agent->position.x), ToFloat(agent->position.y))},
        {"yaw", fmt::format("{:.0f}", ToFloat(agent->yaw.Degrees()))},
        {"health", fmt::format("{:.0f}%", ToFloat(agent->health) * 100)},
        {"glow, dissolve", fmt::format("{}  {}", agent->glow, agent->dissolve)},
        {"ice, fire, poison", fmt::format("{}  {}  {}", ice, fire, poison)}}}};
}

}  // namespace phalanx::viewer
