#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bake/read/decimal.h"
#include "bake/read/diagnostics.h"

namespace phalanx {

// A value as a designer wrote it, with its place. A TOML file and a table's row both take this
// form, so one binder turns either into a record. A scalar stays text until its field is known.
struct SourceNode {
  enum class Kind { kScalar, kList, kTable };

  static SourceNode Scalar(std::string key, std::string text, Place place) {
    return {.key = std::move(key), .place = std::move(place), .text = std::move(text)};
  }

  // A table's member, whatever its case and word separators; or null.
  const SourceNode* Find(std::string_view name) const;
  SourceNode* Find(std::string_view name);

  // The entries of a list such as [[army]]. Written as [army], it is a list of one.
  std::span<const SourceNode> EntriesOf(std::string_view name) const;

  // Adds a member to a table, or replaces the one with its key.
  void Set(SourceNode member);

  Kind kind = Kind::kScalar;
  std::string key;  // Its name in the table that holds it.
  Place place;
  std::string text;                        // A scalar's text.
  DecimalMark mark = DecimalMark::kPoint;  // Of the file, for a scalar.
  std::vector<SourceNode> items;           // Of a list or a table, in the order written.
};

}  // namespace phalanx
