#include "bake/read/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "bake/read/csv_reader.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

constexpr std::string_view kSeparators = ",;\t|";
constexpr int kMaxTitleRows = 100;
constexpr size_t kMaxRows = 65535;

bool IsBlank(const CsvRow& row) { return std::ranges::all_of(row.cells, &std::string::empty); }

bool IsNote(const CsvRow& row) {
  const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
  return first != row.cells.end() && first->starts_with('#');
}

const std::string* FindColumn(std::string_view heading, std::span<const std::string> columns) {
  if (FoldName(heading) == "id") return columns.data();
  const auto found = std::ranges::find(columns, FoldName(heading), FoldName);
  return found != columns.end() ? &*found : nullptr;
}

struct Header {
  CsvRow row;
  CsvReader body;
};

std::optional<Header> FindHeader(std::string_view text, std::span<const std::string> columns) {
  std::optional<Header> best;
  ptrdiff_t most_known = 0;
  for (const char separator : kSeparators) {
    CsvReader reader(text, separator);
    for (int i = 0; i < kMaxTitleRows; ++i) {
      const std::optional<CsvRow> row = reader.Next();
      if (!row) break;
      const auto is_key = [&](const std::string& cell) {
        return FindColumn(cell, columns) == columns.data();
      };
      if (std::ranges::none_of(row->cells, is_key)) continue;
      const ptrdiff_t known = std::ranges::count_if(row->cells, [&](const std::string& cell) {
        return FindColumn(cell, columns) != nullptr;
      });
      if (known > most_known) {
        most_known = known;
        best = Header{*row, reader};
      }
      break;
    }
  }
  return best;
}

bool IsNotesHeading(std::string_view heading) {
  constexpr std::array<std::string_view, 8> kWords = {"",         "note",   "notes",   "comment",
                                                      "comments", "remark", "remarks", "备注"};
  return heading.starts_with('#') || std::ranges::find(kWords, FoldName(heading)) != kWords.end();
}

// For each cell of the header, its column, or null for one to leave out.
std::vector<const std::string*> MatchColumns(const CsvRow& header, const Place& place,
                                             std::span<const std::string> columns,
                                             Diagnostics& diagnostics) {
  std::vector<const std::string*> matched;
  for (const std::string& heading : header.cells) {
    const std::string* column = FindColumn(heading, columns);
    if (column != nullptr && std::ranges::find(matched, column) != matched.end()) {
      diagnostics.Error(place, fmt::format("the column {} appears twice", Quote(*column)));
    } else if (column == nullptr && !IsNotesHeading(heading) && !diagnostics.full()) {
      const std::string suggestion = Suggest(heading, columns);
      diagnostics.Error(
          place, fmt::format(
                     "there is no column {}{}", Quote(heading),
                     suggestion.ends_with('?') ? suggestion : "; a column of notes starts with #"));
    }
    matched.push_back(column);
  }
  return matched;
}

// A number such as 1,234 is read by what the table's other numbers show.
DecimalMark InferMark(const std::vector<SourceNode>& rows, char separator) {
  bool points = false;
  bool commas = false;
  for (const SourceNode& row : rows) {
    for (const SourceNode& cell : row.items) {
      const DecimalMark shown = Decimal::MarkShownBy(cell.text);
      points = points || shown == DecimalMark::kPoint;
      commas = commas || shown == DecimalMark::kComma;
    }
  }
  if (points != commas) return points ? DecimalMark::kPoint : DecimalMark::kComma;
  // Spreadsheets choose semicolons where the comma is the decimal mark, so there a point is in
  // doubt.
  return points || separator == ';' ? DecimalMark::kUnknown : DecimalMark::kPoint;
}

}  // namespace

std::vector<SourceNode> ParseTable(std::string_view text, const Place& file,
                                   std::span<const std::string> columns, Diagnostics& diagnostics) {
  const std::string key =
      Quote(columns[0] == "name" ? "id" : columns[0]);  // As the manual heads it.
  std::optional<Header> header = FindHeader(text, columns);
  if (!header) {
    diagnostics.Error(file,
                      fmt::format("has no header row with the column {}; cells are separated by "
                                  "commas, semicolons or tabs",
                                  key));
    return {};
  }
  const std::vector<std::string>& headings = header->row.cells;
  const std::vector<const std::string*> matched =
      MatchColumns(header->row, file.AtLine(header->row.line), columns, diagnostics);

  std::vector<SourceNode> rows;
  while (std::optional<CsvRow> row = header->body.Next()) {
    const Place place = file.AtLine(row->line);
    if (row->unclosed_quote) diagnostics.Error(place, "a quote opens in this row and never closes");
    if (row->unclosed_quote || diagnostics.full()) break;
    if (IsBlank(*row) || IsNote(*row) || row->cells == headings) continue;
    if (rows.size() == kMaxRows) {
      diagnostics.Error(place, fmt::format("the table passes the limit of {} rows", kMaxRows));
      break;
    }

    SourceNode record{.kind = SourceNode::Kind::kTable, .place = place};
    bool aligned = true;
    for (size_t i = 0; i < row->cells.size() && aligned; ++i) {
      std::string& cell = row->cells[i];
      if (cell.empty()) continue;
      if (i >= headings.size() || headings[i].empty()) {
        aligned = false;
        diagnostics.Error(place, fmt::format("cell {}, {}, has no heading; a cell that holds the "
                                             "separator needs quotes",
                                             i + 1, Quote(cell)));
      } else if (matched[i] != nullptr) {
        record.items.push_back(SourceNode::Scalar(*matched[i], std::move(cell), place));
      }
    }
    if (!aligned || record.items.empty()) continue;
    if (record.Find(columns[0]) == nullptr) {
      diagnostics.Error(place, "the row has no " + key);
      continue;
    }
    rows.push_back(std::move(record));
  }

  const DecimalMark mark = InferMark(rows, header->body.separator());
  for (SourceNode& row : rows) {
    for (SourceNode& cell : row.items) cell.mark = mark;
  }
  return rows;
}

bool EndsInTotals(std::span<const SourceNode> rows, std::string_view key) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"total", "totals", "grandtotal", "sum", "summe", "gesamt",
                                       "ergebnis", "合计", "总计", "汇总"});
  if (rows.size() < 2) return false;
  std::string id = FoldName(rows.back().Find(key)->text);
  if (id.ends_with(':')) id.pop_back();
  return std::ranges::count(kWords, id) > 0;
}

}  // namespace phalanx
