#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "bake/read/source.h"
#include "bake/scenario/base_rows.h"
#include "sim/content/pack.h"
#include "state/validate.h"

namespace phalanx {

// Remembers which rows were put together from several places: by an override in a later layer, or
// from a `base`. A check of several cells may then fail at one that the designer never wrote, and
// this moves the error to the line that the designer did write.
class RowHistory {
 public:
  // A later layer, at `place`, gives the cell `key` of a row. `is_standard` is whether a file may
  // have taken the id of a standard row by accident.
  void NoteOverride(const SourceNode& table, size_t row, const std::string& key, const Place& place,
                    bool is_standard);
  void NoteInheritance(const SourceNode& table, const Inheritance& link);

  // Reports a flaw whose cell is at `place`. If that is in the standard content, which is sound by
  // itself, the cause is looked for among the rows that the flawed one refers to.
  void Report(const Flaw& flaw, const Place& place, bool in_standard_content, const Pack& pack,
              Diagnostics& diagnostics) const;

 private:
  struct Record {
    std::string id;
    Place first;
    std::optional<Place> last_override;
    bool is_standard = false;
    std::string base;
    // The keys of cells, folded.
    std::set<std::string> overridden;
    std::set<std::string> inherited;

    std::string OverrideNote() const;
  };

  Record& RecordOf(const SourceNode& table, size_t row);
  const Record* Find(std::string_view table, uint32_t row) const;

  std::map<std::pair<std::string, size_t>, Record> records_;  // By table and row.
};

}  // namespace phalanx
