#include "tests/sim/ai/tree_runner.h"

#include <utility>

#include "sim/ai/mind.h"
#include "sim/standard_registry.h"

namespace phalanx {

std::map<char, std::string> plans;
std::string run_log;

namespace {

template <char kName>
Status FollowPlan(Mind& mind, const Node& node) {
  const bool resumed = std::exchange(mind.memory[node.state], 1) != 0;
  if (kName != 'H') run_log += static_cast<char>(resumed ? std::tolower(kName) : kName);
  std::string& plan = plans[kName];
  const auto status = static_cast<Status>(std::string_view("SFRK").find(plan[0]));
  if (plan.size() > 1) plan.erase(0, 1);
  return status;
}

const Registry& PlannedRegistry() {
  static constexpr NodeType kLeaves[] = {{"A", NodeKind::kAction, "", FollowPlan<'A'>, {}, 1},
                                         {"B", NodeKind::kAction, "", FollowPlan<'B'>, {}, 1},
                                         {"C", NodeKind::kAction, "", FollowPlan<'C'>, {}, 1},
                                         {"H", NodeKind::kAction, "", FollowPlan<'H'>, {}, 1}};
  static const Registry registry = [] {
    Registry extended = StandardRegistry();
    for (const NodeType& leaf : kLeaves) extended.AddNodeType(leaf);
    return extended;
  }();
  return registry;
}

}  // namespace

std::string TreeOf(const std::string& id, const std::string& nodes) {
  return "<BehaviorTree ID='" + id + "'>" + nodes + "</BehaviorTree>\n";
}

Files ModOf(const std::string& trees) {
  return {{"mod/trees/t.xml", "<root BTCPP_format='4'>\n" + trees + "</root>"}};
}

std::string ErrorsOf(const Files& mod) {
  return BakeErrors("content = ['mod']\n[map]\nsize = [9, 9]" + ArmyOf("red", "archer", 1, 5, 5),
                    mod);
}

TreeRunner::TreeRunner(const std::string& nodes, const std::string& more_trees,
                       const std::string& more)
    : Battle(Bake(kStage + ArmyOf("red", "thinker", 1, 100, 100, "order = 'stop'") + more,
                  ModOf(TreeOf("main", "<ReactiveSequence><H/>" + nodes + "</ReactiveSequence>") +
                        more_trees),
                  PlannedRegistry()),
             1, {}, PlannedRegistry()) {
  plans = {{'H', "S"}};
  Edit<TreeTrace>().watched = 0;
}

char TreeRunner::Think() {
  run_log.clear();
  Advance();
  // A tree with an _onHalted has one more node at its root, and may run scripts after the rest.
  const std::vector<TreeTrace::Step>& steps = Get<TreeTrace>().steps;
  const size_t top =
      !steps.empty() && pack().Read(pack().tree_nodes[steps[0].node].type) == "ScriptHalts" ? 1 : 0;
  char status = '-';
  for (size_t i = top + 2; i < steps.size() && steps[i].depth > top; ++i) {
    if (steps[i].depth == top + 1) status = "SFRK"[static_cast<int>(steps[i].status)];
  }
  return status;
}

char TreeRunner::ThinkUntilDone() {
  char status = 'R';
  for (int i = 0; i < 1000 && (status == 'R' || status == '-'); ++i) status = Think();
  return status;
}

void TreeRunner::Halt() {
  plans['H'] = "FS";
  Think();
}

std::string TreeRunner::Follow(const std::string& steps) {
  std::string seen;
  for (const std::string_view step : SplitNames(steps)) {
    if (!seen.empty()) seen += ' ';
    if (step == "halt") {
      Halt();
      seen += "halt";
    } else {
      const char status = Think();
      seen.append(run_log).append({':', status});
    }
    Reload();
  }
  return seen;
}

}  // namespace phalanx
