#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "bake/read/diagnostics.h"
#include "bake/read/source.h"
#include "state/column_list.h"

namespace phalanx {

// Fills records from sources, by the records' own descriptions. It is the only code that turns what
// a designer wrote into values, so a new field needs nothing but its line in Describe.
//
// A reference is written as the name of a row. A slice is written as a list of rows, each a table
// or its values in order; in a cell, "0:1 0.5:2 1:0" is three rows of two values.
class Binder {
 public:
  // Slices and texts are appended to `tables`. A field of later `rules` is an error.
  Binder(ColumnList& tables, Diagnostics& diagnostics, uint32_t rules = 1)
      : tables_(tables), diagnostics_(diagnostics), rules_(rules) {}

  uint32_t rules() const { return rules_; }

  // Gives a row the name by which references find it. False if the name is taken.
  bool Name(std::string_view table, const SourceNode& name, uint32_t row);

  std::optional<uint32_t> Find(std::string_view table, std::string_view name) const;
  std::vector<std::string> NamesIn(std::string_view table) const;

  // Fills a row of one of the tables. Members named in `others` are the caller's to read; any
  // other that is not a field is an error.
  void BindRow(const SourceNode& source, ColumnView& table, uint32_t row,
               std::span<const std::string> others = {});

  // Makes a row of the table from each source.
  void BindRows(std::span<const SourceNode> sources, std::string_view table);

  // Binds a record that is not a row of a table.
  template <class Record>
  Record Bind(const SourceNode& source, const std::vector<std::string>& others = {}) {
    Record record{};
    BindRecord(source, FieldList::Of<Record>(), reinterpret_cast<uint8_t*>(&record), others);
    return record;
  }

  // Whether the source of a row gives a field, which otherwise has its default.
  bool IsGiven(const std::string& table, uint32_t row, const std::string& field) const;

  // The source location of a row's field, or else of the row, for errors that are found later.
  std::optional<Place> PlaceOf(const std::string& table, uint32_t row,
                               const std::string& field) const;

  // The names that a source may give for these fields.
  static std::vector<std::string> KeysOf(std::span<const Field> fields);

 private:
  struct NamedRow {
    std::string name;
    uint32_t row;
    Place place;
  };
  using Places = std::map<std::string, Place>;  // By field; the row's own is under "".

  Places BindRecord(const SourceNode& source, std::span<const Field> fields, uint8_t* record,
                    std::span<const std::string> others);
  Text AddText(std::string_view text);
  void BindField(const SourceNode& source, const Field& field, uint8_t* record);
  std::optional<int64_t> ParseValue(const SourceNode& source, const Field& field);
  std::optional<int64_t> ParseReference(const SourceNode& source, const Field& field);
  std::optional<int64_t> ParseSlice(const SourceNode& source, const Field& field);
  std::optional<SourceNode> NameValues(const SourceNode& values, std::span<const Field> fields);

  ColumnList& tables_;
  Diagnostics& diagnostics_;
  uint32_t rules_;
  std::map<std::string, std::map<std::string, NamedRow>, std::less<>>
      names_;  // By table, folded name.
  std::map<std::pair<std::string, uint32_t>, Places> places_;
};

}  // namespace phalanx
