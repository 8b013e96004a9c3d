#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace phalanx::fuzz {

using Bytes = std::vector<uint8_t>;
using View = std::span<const uint8_t>;

// A part of an input. Its body is an allocation of its own, so that a read past it is caught.
struct Record {
  uint8_t kind = 0;
  Bytes body;
};

// A mark parts the records. Unlike a length, it survives an insertion before it.
std::vector<Record> SplitRecords(View input, size_t most);
Bytes JoinRecords(std::span<const Record> records);

// For an input that is one record.
Record SoleRecord(View input);
Bytes SoleInput(uint8_t kind, View body);

// A file of the source tree.
std::string SourcePath(std::string_view path);
Bytes SourceFile(std::string_view path);

// Aborts, which is what a fuzzer takes for a finding.
void Require(bool holds, std::string_view otherwise);

}  // namespace phalanx::fuzz
