#include "tools/nodes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "sim/core/node_type.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

// The editor has these, and refuses a palette that declares them again.
constexpr std::string_view kEditorsOwn =
    "AlwaysFailure AlwaysSuccess Delay Fallback ForceFailure ForceSuccess IfThenElse Inverter "
    "KeepRunningUntilFailure Parallel ReactiveFallback ReactiveSequence Repeat "
    "RetryUntilSuccessful "
    "RunOnce Sequence SequenceWithMemory SetBlackboard Sleep SubTree Timeout WhileDoElse "
    "ParallelAll Switch2 Switch3 Switch4 Switch5 Switch6 Script ScriptCondition Precondition";

std::string Takes(const PortType& port) {
  switch (port.form) {
    case PortType::Form::kValue:
      return std::string(NameOf(port.type));
    case PortType::Form::kAny:
      return "any type";
    case PortType::Form::kList:
      return "list";
    case PortType::Form::kChoice:
      return fmt::format("{}", fmt::join(SplitNames(port.names), ", "));
    default:
      return fmt::format("one of the {}", port.names);
  }
}

}  // namespace

std::string NodePalette(const Registry& registry) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("root");
  root.append_attribute("BTCPP_format") = 4;
  pugi::xml_node model = root.append_child("TreeNodesModel");
  for (const NodeType* type : registry.node_types()) {
    if (type->internal || std::ranges::count(SplitNames(kEditorsOwn), type->name()) > 0) continue;
    constexpr std::array kTags = {"Condition", "Action", "Decorator", "Control", "Action"};
    pugi::xml_node node = model.append_child(kTags[static_cast<size_t>(type->kind)]);
    node.append_attribute("ID") = std::string(type->name()).c_str();
    for (const PortType& port : type->ports) {
      pugi::xml_node entry = node.append_child(port.output ? "inout_port" : "input_port");
      entry.append_attribute("name") = std::string(port.name).c_str();
      if (port.fallback != nullptr && *port.fallback != '\0')
        entry.append_attribute("default") = port.fallback;
      entry.text() = fmt::format("{} ({})", port.doc, Takes(port)).c_str();
    }
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

std::string NodeReference(const Registry& registry) {
  std::string text =
      "\n## Tree nodes\n\n| Node | Kind | Does | Ports |\n| --- | --- | --- | --- |\n";
  for (const NodeType* type : registry.node_types()) {
    if (type->internal) continue;
    std::vector<std::string> ports;
    for (const PortType& port : type->ports) {
      const std::string fallback = port.fallback == nullptr ? "required"
                                   : *port.fallback == '\0'
                                       ? "optional"
                                       : fmt::format("default `{}`", port.fallback);
      ports.push_back(fmt::format("`{}` ({}; {}): {}", port.name, Takes(port), fallback, port.doc));
    }
    text += fmt::format("| `{}` | {} | {} | {} |\n", fmt::join(SplitNames(type->names), "`, `"),
                        NameOf(type->kind), type->doc, fmt::join(ports, "<br>"));
  }
  return text;
}

}  // namespace phalanx
