#include "bake/read/csv_reader.h"

#include <csv.h>

#include <algorithm>
#include <new>
#include <utility>

#include "bake/read/text.h"

namespace phalanx {
namespace {

// Owns a libcsv parser, and collects the cells of one row from its callbacks.
class RowParser {
 public:
  RowParser(char separator, CsvRow& row) : separator_(separator), row_(row) {
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
    csv_set_blk_size(&parser_, 4096);
  }
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser() { csv_free(&parser_); }

  // libcsv stops at a stray quote, as in `5" tall`, and at text after a closing quote. Spreadsheets
  // take the rest of such a cell literally, and so does this. libcsv's own lenient mode would run
  // on into the following rows.
  void Feed(std::string_view line) {
    while (true) {
      const size_t stop = csv_parse(&parser_, line.data(), line.size(), OnCell, OnRowEnd, this);
      if (stop == line.size()) return;
      if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
      const size_t start = line.substr(0, stop).find_last_not_of(' ') + 1;
      const size_t end =
          std::min(line.find_first_of(std::string{separator_, '\n'}, stop), line.size());
      literal_tail_ = line.substr(start, end - start);
      line.remove_prefix(end);
    }
  }

  void EndOfText() { row_.unclosed_quote = csv_fini(&parser_, OnCell, OnRowEnd, this) != 0; }

  bool row_ended() const { return row_ended_; }

 private:
  static void OnCell(void* data, size_t size, void* context) {
    RowParser& self = *static_cast<RowParser*>(context);
    std::string cell(std::string_view(static_cast<const char*>(data), size));
    cell += std::exchange(self.literal_tail_, {});
    self.row_.cells.emplace_back(Trim(cell));
  }

  static void OnRowEnd(int /*terminator*/, void* context) {
    static_cast<RowParser*>(context)->row_ended_ = true;
  }

  csv_parser parser_{};
  char separator_;
  CsvRow& row_;
  std::string_view literal_tail_;
  bool row_ended_ = false;
};

}  // namespace

std::optional<CsvRow> CsvReader::Next() {
  if (rest_.empty()) return std::nullopt;
  CsvRow row{.line = line_};
  if (rest_.starts_with('#')) {
    row.cells.emplace_back(Trim(TakeLine()));
    return row;
  }
  RowParser parser(separator_, row);
  while (!parser.row_ended() && !rest_.empty()) parser.Feed(TakeLine());
  if (!parser.row_ended()) parser.EndOfText();
  return row;
}

std::string_view CsvReader::TakeLine() {
  const std::string_view line = rest_.substr(0, std::min(rest_.find('\n'), rest_.size()) + 1);
  rest_.remove_prefix(line.size());
  ++line_;
  return line;
}

}  // namespace phalanx
