#pragma once

#include <map>
#include <optional>
#include <string>

#include "assets/name_index.h"
#include "assets/tables.h"

namespace phalanx {

// Texts by key: a language, or the figure of each unit.
class TextTable {
 public:
  static std::vector<uint8_t> Save(const std::map<std::string, std::string>& texts);
  [[nodiscard]] Failure Load(std::span<const uint8_t> bytes);

  std::optional<std::string_view> Find(std::string_view key) const;

  // Every text end to end, from which a client can gather the glyphs that it needs.
  std::string_view AllText() const { return pool_.Read({0, pool_.text.rows()}); }

 private:
  struct Entry {
    Text name;
    Text value;

    void Describe(auto& f) const {
      f("name", name);
      f("value", value);
    }
  };

  ColumnList Tables();

  TextPool pool_;
  Column<Entry> entries_;
  NameIndex index_;
};

}  // namespace phalanx
