#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phalanx {

struct CsvRow {
  int line = 0;                    // Where the row starts, from 1.
  std::vector<std::string> cells;  // Trimmed.
  bool unclosed_quote = false;
};

// Reads the rows of decoded text one at a time, through libcsv. A line that starts with # is a
// comment, and comes back as one cell. The text must outlive the reader, which is cheap to copy.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  std::optional<CsvRow> Next();

  char separator() const { return separator_; }

 private:
  std::string_view TakeLine();  // With its line end.

  std::string_view rest_;
  char separator_;
  int line_ = 1;
};

}  // namespace phalanx
