#include "bake/read/toml.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>

#include "bake/read/text.h"
#include "io/spelling.h"
#include "text/toml_limits.h"

namespace phalanx {
namespace {

class Converter {
 public:
  Converter(const Place& file, Diagnostics& diagnostics) : file_(file), diagnostics_(diagnostics) {}

  SourceNode Convert(const toml::node& node, int depth) {
    SourceNode source{.place = file_.AtLine(static_cast<int>(node.source().begin.line))};
    if (depth > kMaxTomlNesting) {
      diagnostics_.Error(source.place, "is nested deeper than the limit of 64");
    } else if (const toml::table* table = node.as_table()) {
      source.kind = SourceNode::Kind::kTable;
      source.items = Members(*table, depth);
    } else if (const toml::array* array = node.as_array()) {
      source.kind = SourceNode::Kind::kList;
      for (const toml::node& item : *array) source.items.push_back(Convert(item, depth + 1));
    } else if (const auto* text = node.as_string()) {
      source.text = Trim(text->get());
    } else if (const auto* whole = node.as_integer()) {
      source.text = std::to_string(whole->get());
    } else if (const auto* real = node.as_floating_point()) {
      // The shortest text that gives this double is the text that was written, up to 15 digits.
      source.text = fmt::format("{}", real->get());
    } else if (const auto* flag = node.as_boolean()) {
      source.text = flag->get() ? "true" : "false";
    } else {
      diagnostics_.Error(source.place, "nothing here takes a date or a time; times are in seconds");
    }
    return source;
  }

 private:
  std::vector<SourceNode> Members(const toml::table& table, int depth) {
    std::multimap<toml::source_position, SourceNode> in_order;
    for (const auto& [key, value] : table) {
      SourceNode member = Convert(value, depth + 1);
      member.key = Trim(key.str());
      in_order.emplace(key.source().begin, std::move(member));
    }
    std::vector<SourceNode> members;
    std::map<std::string, int> lines;
    for (auto& [position, member] : in_order) {
      const auto [first, is_new] = lines.emplace(FoldName(member.key), member.place.line());
      if (!is_new) {
        diagnostics_.Error(member.place, fmt::format("{} is already given on line {}",
                                                     Quote(member.key), first->second));
      }
      members.push_back(std::move(member));
    }
    return members;
  }

  const Place& file_;
  Diagnostics& diagnostics_;
};

// Advice for the slips that word processors and other formats teach.
std::string_view Advice(std::string_view line) {
  const auto has = [line](std::string_view part) { return line.find(part) != line.npos; };
  if (has("\u201C") || has("\u201D") || has("\u2018")) return "; use plain quotes, not curly ones";
  if (has("\u3000")) return "; the line has a full-width space";
  if (has("\\")) return "; write paths with / or inside 'single quotes'";
  const size_t equals = line.find('=');
  if (equals == line.npos) return "";
  const std::string_view value = Trim(line.substr(equals + 1, line.find('#') - equals - 1));
  if (Decimal::MarkShownBy(value) == DecimalMark::kComma || (has(",") && !has("[") && !has("{"))) {
    return "; write numbers with a decimal point and no thousands separators";
  }
  const bool is_word = !value.empty() && std::isalpha(static_cast<uint8_t>(value[0])) != 0;
  return is_word ? "; text goes in quotes" : "";
}

}  // namespace

std::optional<SourceNode> ParseToml(std::string_view text, const Place& file,
                                    Diagnostics& diagnostics) {
  if (const int line = FindOverlongTomlKey(text)) {
    diagnostics.Error(file.AtLine(line), "is nested deeper than the limit of 64");
    return std::nullopt;
  }
  try {
    const size_t errors = diagnostics.count();
    SourceNode root = Converter(file, diagnostics).Convert(toml::parse(text), 0);
    root.place = file;
    return diagnostics.count() == errors ? std::optional(std::move(root)) : std::nullopt;
  } catch (const toml::parse_error& error) {
    const std::vector<std::string_view> lines = Split(text, '\n');
    const size_t line = std::clamp<size_t>(error.source().begin.line, 1, lines.size());
    diagnostics.Error(
        file.AtLine(static_cast<int>(line)),
        fmt::format("not valid TOML ({}){}", error.description(), Advice(lines[line - 1])));
    return std::nullopt;
  }
}

std::optional<SourceNode> ReadToml(const std::string& path, Diagnostics& diagnostics) {
  const std::optional<std::string> text = ReadText(path, diagnostics);
  return text ? ParseToml(*text, Place(path), diagnostics) : std::nullopt;
}

}  // namespace phalanx
