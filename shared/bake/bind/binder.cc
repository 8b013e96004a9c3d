#include "bake/bind/binder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "bake/bind/field_value.h"
#include "bake/bind/prices.h"
#include "bake/bind/rules_choice.h"
#include "bake/read/text.h"
#include "io/spelling.h"
#include "math/curve.h"
#include "sim/content/resource.h"

namespace phalanx {
namespace {

constexpr size_t kLongestText = 4096;

int64_t PackRun(uint32_t first, size_t count) {
  return static_cast<int64_t>(uint64_t{count} << 32 | first);
}

}  // namespace

bool Binder::Name(std::string_view table, const SourceNode& name, uint32_t row) {
  const auto [entry, is_new] =
      names_[std::string(table)].emplace(FoldName(name.text), NamedRow{name.text, row, name.place});
  if (!is_new) {
    diagnostics_.Error(
        name.place, fmt::format("{} is already the name of one of the {}, at {}", Quote(name.text),
                                table, entry->second.place.ToString()));
  }
  return is_new;
}

std::optional<uint32_t> Binder::Find(std::string_view table, std::string_view name) const {
  const auto rows = names_.find(table);
  if (rows == names_.end()) return std::nullopt;
  const auto found = rows->second.find(FoldName(name));
  return found != rows->second.end() ? std::optional(found->second.row) : std::nullopt;
}

std::vector<std::string> Binder::NamesIn(std::string_view table) const {
  std::vector<std::string> names;
  if (const auto rows = names_.find(table); rows != names_.end()) {
    for (const auto& [folded, row] : rows->second) names.push_back(row.name);
  }
  return names;
}

std::vector<std::string> Binder::KeysOf(std::span<const Field> fields) {
  std::vector<std::string> keys;
  for (const Field& field : fields) {
    if (!field.internal) keys.push_back(field.name);
  }
  return keys;
}

Text Binder::AddText(std::string_view text) {
  if (text.empty()) return {};
  ColumnView& bytes = *tables_.Find("text");
  const Text added{bytes.rows(), static_cast<uint32_t>(text.size())};
  bytes.Resize(added.first + added.count);
  std::memcpy(bytes.row(added.first), text.data(), text.size());
  return added;
}

bool Binder::IsGiven(const std::string& table, uint32_t row, const std::string& field) const {
  const auto places = places_.find({table, row});
  return places != places_.end() && places->second.contains(field);
}

std::optional<Place> Binder::PlaceOf(const std::string& table, uint32_t row,
                                     const std::string& field) const {
  const auto places = places_.find({table, row});
  if (places == places_.end()) return std::nullopt;
  const auto place = places->second.find(field.substr(0, field.find('[')));
  return place != places->second.end() ? place->second : places->second.at("");
}

void Binder::BindRow(const SourceNode& source, ColumnView& table, uint32_t row,
                     std::span<const std::string> others) {
  // Fills a copy of the row, because binding a slice can grow this table and move its rows.
  std::vector<uint8_t> record(table.row(row), table.row(row) + table.stride());
  places_[{table.name, row}] = BindRecord(source, table.fields, record.data(), others);
  std::ranges::copy(record, table.row(row));
}

void Binder::BindRows(std::span<const SourceNode> sources, std::string_view table) {
  ColumnView& rows = *tables_.Find(table);
  rows.Resize(static_cast<uint32_t>(sources.size()));
  for (uint32_t row = 0; row < sources.size() && !diagnostics_.full(); ++row)
    BindRow(sources[row], rows, row);
}

Binder::Places Binder::BindRecord(const SourceNode& source, std::span<const Field> fields,
                                  uint8_t* record, std::span<const std::string> others) {
  Places places = {{"", source.place}};
  if (source.kind != SourceNode::Kind::kTable) {
    diagnostics_.Error(source.place, "a table of keys and values belongs here");
    return places;
  }
  std::vector<std::string> known = KeysOf(fields);
  std::vector<SourceNode> members = CellsOf(source, known);
  MergeAmountsIntoPrices(members, fields);
  known.insert(known.end(), others.begin(), others.end());

  std::map<std::string, const SourceNode*> given;
  std::string suggestions;
  for (const SourceNode& member : members) {
    if (diagnostics_.full()) return places;
    const std::string folded = FoldName(member.key);
    given[folded] = &member;
    if (std::ranges::find(known, folded, FoldName) != known.end()) continue;
    const std::string suggestion = Suggest(member.key, known);
    diagnostics_.Error(member.place,
                       fmt::format("there is no key {}{}", Quote(member.key), suggestion));
    suggestions += suggestion;
  }

  // Binds fields in the record's order, so that the pack's bytes do not depend on the source's
  // order.
  for (const Field& field : fields) {
    if (field.internal) continue;
    if (const auto member = given.find(FoldName(field.name)); member != given.end()) {
      places[field.name] = member->second->place;
      if (field.rules.Has(rules_)) {
        BindField(*member->second, field, record);
      } else {
        diagnostics_.Error(member->second->place, NeedsRules(field.name, field.rules.first));
      }
    } else if (field.required && field.rules.Has(rules_) &&
               suggestions.find(Quote(field.name)) == std::string::npos) {
      diagnostics_.Error(source.place, fmt::format("{} is missing{}{}", Quote(field.name),
                                                   field.doc.empty() ? "" : ": ", field.doc));
    }
  }
  return places;
}

void Binder::BindField(const SourceNode& source, const Field& field, uint8_t* record) {
  if (field.count == 1) {
    if (const auto value = ParseValue(source, field)) field.Write(record, 0, *value);
    return;
  }
  const std::vector<SourceNode> elements = ElementsOfVector(source, field.count);
  // A list may have fewer elements than the field holds; a vector must have them all.
  const bool can_be_short = field.type == FieldType::kRef || field.count > 4;
  if (elements.size() > field.count || (elements.size() < field.count && !can_be_short)) {
    diagnostics_.Error(source.place,
                       fmt::format("{} takes {}{} values, not {}", field.name,
                                   can_be_short ? "at most " : "", field.count, elements.size()));
    return;
  }
  for (uint32_t i = 0; i < elements.size(); ++i) {
    if (const auto value = ParseValue(elements[i], field)) field.Write(record, i, *value);
  }
}

std::optional<int64_t> Binder::ParseValue(const SourceNode& source, const Field& field) {
  if (field.type == FieldType::kSlice) return ParseSlice(source, field);
  if (source.kind != SourceNode::Kind::kScalar) {
    diagnostics_.Error(source.place, field.name + " takes one value, not a list or a table");
    return std::nullopt;
  }
  if (field.type == FieldType::kRef) return ParseReference(source, field);
  if (field.type == FieldType::kText) {
    if (source.text.size() > kLongestText || (source.text.empty() && field.required)) {
      diagnostics_.Error(source.place, fmt::format("{} must have from 1 to the limit of {} bytes",
                                                   field.name, kLongestText));
      return std::nullopt;
    }
    const Text text = AddText(source.text);
    return PackRun(text.first, text.count);
  }
  const absl::StatusOr<int64_t> value = ParseFieldValue(field, source.text, source.mark);
  if (value.ok()) return *value;
  diagnostics_.Error(source.place, fmt::format("{} {} {}", field.name, Quote(source.text),
                                               Message(value.status())));
  return std::nullopt;
}

std::optional<int64_t> Binder::ParseReference(const SourceNode& source, const Field& field) {
  if (const std::optional<uint32_t> row = Find(field.table, source.text)) return *row;
  const std::string folded = FoldName(source.text);
  if (!field.required && (folded.empty() || folded == "none")) return UINT16_MAX;
  std::string advice = Suggest(source.text, NamesIn(field.table));
  if (advice.empty() && field.table == Resource::kTable)
    advice =
        "; declare it in resources.csv, or in the scenario's `resource` list and check that "
        "scenario";
  diagnostics_.Error(source.place, fmt::format("{} {} is not one of the {}{}", field.name,
                                               Quote(source.text), field.table, advice));
  return std::nullopt;
}

std::optional<int64_t> Binder::ParseSlice(const SourceNode& source, const Field& field) {
  const std::vector<SourceNode> elements =
      field.table == Price::kTable ? PartsOfPrice(source) : ElementsOf(source);
  // An empty curve would read as no curve at all, which is seldom what was meant.
  const bool is_curve = field.table == CurveKey::kTable || field.table == PathKey::kTable;
  const int64_t least = std::max<int64_t>(field.min, field.required || is_curve ? 1 : 0);
  if (std::ssize(elements) < least || std::ssize(elements) > field.max) {
    const bool too_few = std::ssize(elements) < least;
    diagnostics_.Error(
        source.place,
        fmt::format("{} has {} entries, and takes at {} {}", field.name, elements.size(),
                    too_few ? "least" : "most", too_few ? least : field.max));
    return std::nullopt;
  }
  if (elements.empty()) return 0;

  ColumnView& table = *tables_.Find(field.table);
  const uint32_t first = table.rows();
  table.Resize(first + static_cast<uint32_t>(elements.size()));
  for (uint32_t i = 0; i < elements.size() && !diagnostics_.full(); ++i) {
    if (elements[i].kind == SourceNode::Kind::kTable) {
      BindRow(elements[i], table, first + i);
    } else if (const std::optional<SourceNode> named = NameValues(elements[i], table.fields)) {
      BindRow(*named, table, first + i);
    }
  }
  return PackRun(first, elements.size());
}

// Turns a row written as its values in order into a table. A vector can be a list or spread out.
std::optional<SourceNode> Binder::NameValues(const SourceNode& values,
                                             std::span<const Field> fields) {
  std::vector<SourceNode> items = values.items;
  if (values.kind == SourceNode::Kind::kScalar) {
    for (const std::string_view part : Split(values.text, ':')) {
      items.push_back(values);
      items.back().text = Trim(part);
    }
  }
  SourceNode table{.kind = SourceNode::Kind::kTable, .place = values.place};
  auto next = items.begin();
  for (const Field& field : fields) {
    if (field.internal || next == items.end()) continue;
    if (field.count > 1 && next->kind == SourceNode::Kind::kScalar) {
      const auto end = next + std::min<ptrdiff_t>(field.count, items.end() - next);
      table.items.push_back(
          {.kind = SourceNode::Kind::kList, .place = next->place, .items = {next, end}});
      next = end;
    } else {
      table.items.push_back(*next++);
    }
    table.items.back().key = field.name;
  }
  if (next == items.end()) return table;
  std::string keys;
  for (const std::string& key : KeysOf(fields)) keys += (keys.empty() ? "" : ", ") + key;
  diagnostics_.Error(values.place, "an entry has too many values; it takes " + keys);
  return std::nullopt;
}

}  // namespace phalanx
