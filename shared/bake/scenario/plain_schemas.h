#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bake/read/diagnostics.h"
#include "bake/read/source.h"
#include "sim/content/script.h"

namespace phalanx {

// What a mod or a scenario declares of a plain table. Types are declared, not guessed from the
// cells, so that a slip in a cell is an error at that cell.
struct PlainSchema {
  struct Column {
    std::string name;
    ScriptType type;
    Place place;
  };

  std::string name;
  std::vector<Column> columns;  // Without the ids.

  std::vector<std::string> ColumnNames() const;
};

// The plain tables that have been declared so far.
class PlainSchemas {
 public:
  // `reserved` are the names that a plain table may not have.
  PlainSchemas(std::vector<std::string> reserved, Diagnostics& diagnostics)
      : reserved_(std::move(reserved)), diagnostics_(diagnostics) {}

  // Reads tables such as `waves = { count = "number" }`. A table that is declared again gains
  // columns. Gives the names of the new tables.
  std::vector<std::string> Declare(const SourceNode& tables);

  const PlainSchema* Find(std::string_view table) const;

 private:
  void DeclareColumn(const SourceNode& column, PlainSchema& schema);

  std::vector<std::string> reserved_;
  Diagnostics& diagnostics_;
  std::vector<PlainSchema> schemas_;
};

}  // namespace phalanx
