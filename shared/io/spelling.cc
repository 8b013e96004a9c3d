#include "io/spelling.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace phalanx {
namespace {

constexpr size_t kLongestName = 60;
constexpr size_t kLongestList = 16;

// Counts insertions, deletions, replacements and swaps of neighbours.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string FoldName(std::string_view name) {
  std::string folded;
  for (const char c : name) {
    if (c == ' ' || c == '_' || c == '-') continue;
    folded += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return folded;
}

std::string Suggest(std::string_view name, std::span<const std::string> known) {
  const std::string folded = FoldName(name.substr(0, kLongestName));
  const std::string* nearest = nullptr;
  size_t least = (folded.size() + 1) / 3 + 1;
  for (const std::string& candidate : known) {
    // An imported clip's name starts with its model's, as in "knight/Cheer".
    const std::string whole = FoldName(candidate.substr(0, kLongestName));
    const size_t distance = whole.ends_with("/" + folded) ? 0 : EditDistance(folded, whole);
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return "; did you mean " + Quote(*nearest) + "?";
  if (known.size() > kLongestList) return "";
  std::string list;
  for (const std::string& candidate : known) {
    list += (list.empty() ? "; the choices are " : ", ") + candidate;
  }
  return list;
}

bool IsOneSlipFrom(std::string_view name, std::string_view other) {
  return EditDistance(FoldName(name), FoldName(other)) == 1;
}

std::string Quote(std::string_view text) {
  size_t size = std::min(text.size(), kLongestName);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  std::string quoted = "'";
  for (const char c : text.substr(0, size)) quoted += static_cast<unsigned char>(c) < ' ' ? '?' : c;
  return quoted + (size < text.size() ? "...'" : "'");
}

}  // namespace phalanx
