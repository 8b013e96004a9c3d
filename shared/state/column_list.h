#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "state/column.h"
#include "state/field.h"

namespace phalanx {

/// What a column's rows stand for.
enum class Rows : uint8_t {
  kAgents,  // One for each agent's row.
  kPool,    // Any number for an agent, in agent order. The first field is the agent's row.
  kFixed,   // As many as the column has when it is declared.
  kAny,
};

/// Which streamed clients may learn a column's values.
enum class Audience : uint8_t { kNobody, kOwner, kTeam, kSeen };

/// What ColumnList::Add gives.
class ColumnView {
 public:
  std::string name;
  std::vector<Field> fields;
  Rows kind = Rows::kAny;
  Audience audience = Audience::kNobody;
  RulesRange rules;
  bool hashed_on_every_tick =
      false;                   // Most faults soon show in it, so a rolling hash never skips it.
  std::string_view pack_file;  // Of a table: the file of a build that holds it.

  template <class Row>
  static ColumnView Of(Column<Row>& column) {
    static_assert(std::is_trivially_copyable_v<Row>);
    ColumnView view;
    view.fields = FieldList::Of<Row>();
    view.stride_ = sizeof(Row);
    view.column_ = &column;
    view.bytes_ = [](void* erased) {
      auto& rows = *static_cast<Column<Row>*>(erased);
      return std::span(reinterpret_cast<uint8_t*>(rows.data()), rows.size() * sizeof(Row));
    };
    view.resize_ = [](void* erased, uint32_t rows) {
      static_cast<Column<Row>*>(erased)->resize(rows);
    };
    view.reset_ = [](void* erased, uint32_t row) {
      (*static_cast<Column<Row>*>(erased))[row] = Row{};
    };
    return view;
  }

  /// Bounds every field, for a column that is a plain number or vector.
  template <class T>
  ColumnView& Range(T low, T high) {
    for (Field& field : fields) field.Range(low, high);
    return *this;
  }

  ColumnView& HashedOnEveryTick() {
    hashed_on_every_tick = true;
    return *this;
  }

  uint32_t stride() const { return stride_; }
  uint32_t rows() const { return static_cast<uint32_t>(bytes().size() / stride_); }
  std::span<const uint8_t> bytes() const { return bytes_(column_); }
  const uint8_t* row(uint32_t index) const { return bytes().data() + size_t{index} * stride_; }
  uint8_t* row(uint32_t index) { return bytes_(column_).data() + size_t{index} * stride_; }

  // New rows get the record's default values.
  void Resize(uint32_t rows) { resize_(column_, rows); }
  void Reset(uint32_t row) { reset_(column_, row); }

  // The first row that is about this agent or a later one, in a pool or a column of agents.
  uint32_t FirstRowOf(uint32_t agent) const;

  // Whether the fields, in order, are exactly the bytes of a row.
  bool IsDense() const;

  const Field* Find(std::string_view field) const;

  // "position[1]", "montage.rate".
  std::string Label(const Field& field, uint32_t element) const;

 private:
  uint32_t stride_ = 1;
  void* column_ = nullptr;
  std::span<uint8_t> (*bytes_)(void*) = nullptr;
  void (*resize_)(void*, uint32_t) = nullptr;
  void (*reset_)(void*, uint32_t) = nullptr;
};

/// The one list of a state's or a pack's columns. It borrows them, so they must stay where they
/// are.
class ColumnList {
 public:
  explicit ColumnList(uint32_t agents = 0, uint32_t rules = 1) : agents_(agents), rules_(rules) {}

  /// Declares a column of state. One of Rows::kAgents is given its rows here. If the list's rules
  /// are outside `rules`, the column stays empty and is neither hashed nor saved.
  template <class Row>
  ColumnView& Add(std::string_view name, Column<Row>& column, Rows kind,
                  Audience audience = Audience::kNobody, RulesRange rules = {}) {
    static_assert(std::has_unique_object_representations_v<Row>, "Padding would reach the hash");
    return AddState(name, ColumnView::Of(column), kind, audience, rules);
  }

  // Declares a table of content. Its records may have padding, as they are saved field by field.
  template <class Row>
  ColumnView& AddTable(std::string_view name, Column<Row>& column) {
    views_.push_back(ColumnView::Of(column));
    views_.back().name = name;
    return views_.back();
  }

  // Drops the tables, and the fields of tables, that a rules version does not have.
  void KeepForRules(uint32_t rules);
  void KeepPackFile(std::string_view pack_file);

  const ColumnView* Find(std::string_view name) const;
  ColumnView* Find(std::string_view name);

  uint32_t agents() const { return agents_; }
  uint32_t rules() const { return rules_; }
  size_t size() const { return views_.size(); }
  const ColumnView& operator[](size_t index) const { return views_[index]; }
  ColumnView& operator[](size_t index) { return views_[index]; }
  auto begin() const { return views_.begin(); }
  auto end() const { return views_.end(); }
  auto begin() { return views_.begin(); }
  auto end() { return views_.end(); }

  size_t Bytes() const;

 private:
  ColumnView& AddState(std::string_view name, ColumnView view, Rows kind, Audience audience,
                       RulesRange rules);

  uint32_t agents_;
  uint32_t rules_;
  ColumnView left_out_;  // What Add returns for a column of other rules.
  std::vector<ColumnView> views_;
};

}  // namespace phalanx
