#include "bake/scenario/row_history.h"

#include <fmt/core.h>

#include "bake/scenario/row_search.h"
#include "io/spelling.h"

namespace phalanx {

std::string RowHistory::Record::OverrideNote() const {
  return fmt::format("{} overrides the row at {}, and keeps its other cells{}", Quote(id),
                     first.ToString(), is_standard ? "; a new row needs an id of its own" : "");
}

RowHistory::Record& RowHistory::RecordOf(const SourceNode& table, size_t row) {
  const SourceNode& source = table.items[row];
  return records_.try_emplace({table.key, row}, Record{source.key, source.place}).first->second;
}

const RowHistory::Record* RowHistory::Find(std::string_view table, uint32_t row) const {
  const auto found = records_.find({std::string(table), row});
  return found != records_.end() ? &found->second : nullptr;
}

void RowHistory::NoteOverride(const SourceNode& table, size_t row, const std::string& key,
                              const Place& place, bool is_standard) {
  Record& record = RecordOf(table, row);
  record.last_override = place;
  record.is_standard = is_standard;
  record.overridden.insert(FoldName(key));
}

void RowHistory::NoteInheritance(const SourceNode& table, const Inheritance& link) {
  Record& record = RecordOf(table, link.row);
  record.base = table.items[link.base].key;
  for (size_t i = 0; i < link.cells; ++i)
    record.inherited.insert(FoldName(table.items[link.row].items[i].key));
}

void RowHistory::Report(const Flaw& flaw, const Place& place, bool in_standard_content,
                        const Pack& pack, Diagnostics& diagnostics) const {
  const std::string cause = flaw.field.empty() ? flaw.cause : flaw.field + " " + flaw.cause;
  const std::string field = flaw.field.substr(0, flaw.field.find('['));
  const Record* own = Find(flaw.column, flaw.row);
  if (own != nullptr && own->inherited.contains(FoldName(field))) {
    return diagnostics.Error(
        own->last_override.value_or(own->first),
        fmt::format("{}; {} inherits `{}` from its base {}, at {}, so give it a value of its own",
                    cause, Quote(own->id), field, Quote(own->base), place.ToString()));
  }
  if (own != nullptr && own->last_override) {
    return diagnostics.Error(
        own->overridden.contains(FoldName(field)) ? place : *own->last_override,
        cause + "; " + own->OverrideNote());
  }
  if (own != nullptr) {
    return diagnostics.Error(place, fmt::format("{}; {} inherits its other cells from {}", cause,
                                                Quote(own->id), Quote(own->base)));
  }
  RowSearch search(pack);
  if (in_standard_content) search.Reach(flaw.column, flaw.row);
  search.FollowReferences();
  // Any of these may be the cause. The nearest few are the likeliest.
  constexpr int kMostSuspects = 3;
  std::string suspects;
  for (int count = 0; const auto& [table, row] : search.reached()) {
    const Record* used = Find(table, row);
    if (used == nullptr || !used->last_override || ++count > kMostSuspects) continue;
    suspects += fmt::format("; it uses {} of the {}, which {} overrides", Quote(used->id), table,
                            used->last_override->ToString());
  }
  diagnostics.Error(place, cause + suspects);
}

}  // namespace phalanx
