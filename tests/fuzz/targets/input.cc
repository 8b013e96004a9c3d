#include "tests/fuzz/targets/input.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "io/file.h"

namespace phalanx::fuzz {
namespace {

constexpr std::array<uint8_t, 4> kMark = {0xF1, 0x5E, 0x9A, 0x7C};

}  // namespace

std::vector<Record> SplitRecords(View input, size_t most) {
  std::vector<Record> records;
  while (!input.empty() && records.size() < most) {
    const auto mark = std::ranges::search(input, kMark);
    records.push_back(SoleRecord({input.begin(), mark.begin()}));
    input = {mark.end(), input.end()};
  }
  return records;
}

Bytes JoinRecords(std::span<const Record> records) {
  Bytes input;
  for (const auto& [kind, body] : records) {
    input.push_back(kind);
    input.insert(input.end(), body.begin(), body.end());
    input.insert(input.end(), kMark.begin(), kMark.end());
  }
  return input;
}

Record SoleRecord(View input) {
  return input.empty() ? Record{} : Record{input[0], {input.begin() + 1, input.end()}};
}

Bytes SoleInput(uint8_t kind, View body) {
  Bytes input(body.size() + 1, kind);
  std::ranges::copy(body, input.begin() + 1);
  return input;
}

std::string SourcePath(std::string_view path) { return PHALANX_SOURCE "/" + std::string(path); }

Bytes SourceFile(std::string_view path) { return ReadFile(SourcePath(path), 1 << 20).value(); }

void Require(bool holds, std::string_view otherwise) {
  if (holds) return;
  std::fprintf(stderr, "finding: %s\n", std::string(otherwise).c_str());
  std::abort();
}

}  // namespace phalanx::fuzz
