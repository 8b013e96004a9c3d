#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "bake/bind/binder.h"
#include "bake/models/model_library.h"
#include "bake/read/diagnostics.h"
#include "bake/read/source.h"
#include "bake/scenario/plain_schemas.h"
#include "bake/scenario/row_history.h"
#include "bake/scenario/unit_columns.h"
#include "bake/trees/tree_library.h"
#include "state/column_list.h"

namespace phalanx {

// The rows of the named tables (units, skills, clips and so on), gathered in layers: the standard
// content, each mod, the scenario, the command line. A layer adds rows and overrides single cells.
class Content {
 public:
  // Gathers rows for those of `tables` that `names` lists; they are the pack's. A plain table may
  // have neither the name of one of `tables` nor one of `scenario_keys`.
  Content(Pack& pack, ColumnList& tables, std::vector<std::string> names,
          std::vector<std::string> scenario_keys, Diagnostics& diagnostics);

  // Declares plain tables, whose rows later layers can then hold.
  void DeclareTables(const SourceNode& tables);

  // A table T comes from T.csv, T.tsv or T.toml, and from any such files in the folder T. Behaviour
  // trees come from the folder "trees", and characters from "models". From rules 2, tables.toml
  // declares plain tables.
  void AddFolder(const std::string& folder, const Place& named_at);

  // Moves a scenario's own rows, such as [units.archer], out of it and into a layer.
  void TakeFrom(SourceNode& scenario);

  // A table's rows, as a table keyed by their names; or null.
  SourceNode* FindTable(std::string_view name) { return rows_.Find(name); }

  // Records that `--set`, at `place`, has changed a cell of a row that FindTable gave.
  void NoteOverride(const SourceNode& table, const SourceNode& row, const std::string& key,
                    const Place& place) {
    history_.NoteOverride(table, &row - table.items.data(), key, place, false);
  }
  const RowHistory& history() const { return history_; }

  const std::vector<std::string>& names() const { return names_; }
  const TreeLibrary& trees() const { return trees_; }

  ModelLibrary& models() { return models_; }
  const std::vector<std::string>& folders() const { return folders_; }
  const std::set<std::string>& files_read() const { return files_read_; }  // As tables.

  // The model of each unit, in the order of their rows; empty where there is none. The simulation
  // has no use for it, so it is the one cell that does not go into the pack.
  std::vector<std::string> ModelsOfUnits() const;

  // Fills in the rows that name a `base`. It comes after the last layer, so a change to a base
  // reaches its heirs.
  void ResolveBases(uint32_t rules);

  // NameRows creates the rows, so that references to them can be resolved. BindRows then fills
  // them.
  void NameRows(Binder& binder);
  void BindRows(Binder& binder);

 private:
  // The keys that a row may have. The first is "name".
  std::vector<std::string> ColumnsOf(const std::string& table) const;
  void AddFile(const std::string& table, const std::string& path);
  int AddTrees(const std::string& trees, const std::string& folder);  // Returns the files read.
  int AddModels(const std::string& folder);
  int AddDeclarations(const std::string& folder);
  void AddRows(const std::string& table, std::vector<SourceNode> rows);
  void OverrideRow(SourceNode& table, size_t row, SourceNode cells, bool is_standard);

  Pack& pack_;
  ColumnList& tables_;
  std::vector<std::string> names_;
  Diagnostics& diagnostics_;
  SourceNode rows_;
  RowHistory history_;
  PlainSchemas plain_;
  UnitBinder units_{pack_, tables_};
  TreeLibrary trees_{diagnostics_};
  ModelLibrary models_;
  std::vector<std::string> folders_;
  std::set<std::string> files_read_;
  std::map<std::string, std::string> inherited_models_;  // By unit; empty where there is none.

  struct Entry {
    size_t row;
    int layer;
    Place place;
    bool is_standard;
  };
  std::map<std::pair<std::string, std::string>, Entry> entries_;  // By table and folded name.
  int layer_ = 0;
  bool in_standard_content_ = false;
};

}  // namespace phalanx
