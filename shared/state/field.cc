#include "state/field.h"

#include <algorithm>
#include <cstring>

namespace phalanx {
namespace {

static_assert(std::endian::native == std::endian::little, "Columns are hashed and saved as bytes");

template <class T>
int64_t Load(const uint8_t* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return static_cast<int64_t>(value);
}

// The shortest decimal that reads back as the same Fixed.
std::string FormatFixed(int64_t raw) {
  const int64_t size = raw < 0 ? -raw : raw;
  int64_t scale = 1;
  const auto digits = [&] { return (size * scale + Fixed::kOne / 2) / Fixed::kOne; };
  while ((digits() * Fixed::kOne + scale / 2) / scale != size) scale *= 10;
  std::string text = raw < 0 ? "-" : "";
  text += std::to_string(digits() / scale);
  if (scale > 1) text.append(".").append(std::to_string(scale + digits() % scale), 1);
  return text;
}

}  // namespace

uint32_t SizeOf(FieldType type) {
  constexpr std::array<uint8_t, 17> kSizes = {1, 1, 2, 2, 4, 4, 8, 8, 1, 1, 4, 2, 4, 4, 2, 8, 8};
  return kSizes[static_cast<size_t>(type)];
}

Field& Field::Range(int64_t low, int64_t high) {
  min = low;
  max = high;
  return *this;
}

Field& Field::Required() {
  required = true;
  return *this;
}

Field& Field::Internal() {
  internal = true;
  return *this;
}

Field& Field::Secret() {
  secret = true;
  return *this;
}

Field& Field::Since(uint32_t first_rules) {
  rules.first = first_rules;
  return *this;
}

int64_t Field::Read(const uint8_t* row, uint32_t element) const {
  const uint32_t bytes = SizeOf(type);
  const uint8_t* at = row + offset + element * bytes;
  if (type == FieldType::kI8) return Load<int8_t>(at);
  if (type == FieldType::kI16) return Load<int16_t>(at);
  if (type == FieldType::kI32 || type == FieldType::kFixed) return Load<int32_t>(at);
  if (bytes == 1) return Load<uint8_t>(at);
  if (bytes == 2) return Load<uint16_t>(at);
  return bytes == 4 ? Load<uint32_t>(at) : Load<int64_t>(at);
}

void Field::Write(uint8_t* row, uint32_t element, int64_t value) const {
  std::memcpy(row + offset + element * SizeOf(type), &value, SizeOf(type));
}

std::string Field::Format(int64_t value) const {
  switch (type) {
    case FieldType::kU64:
      return std::to_string(static_cast<uint64_t>(value));
    case FieldType::kBool:
      return value == 0 ? "false" : value == 1 ? "true" : std::to_string(value);
    case FieldType::kEnum:
      return value < std::ssize(choices) ? std::string(choices[static_cast<size_t>(value)])
                                         : std::to_string(value);
    case FieldType::kFixed:
      return FormatFixed(value);
    case FieldType::kAngle:
      return FormatFixed(Angle::FromRaw(value).Degrees().raw);
    case FieldType::kAgent:
      return value == AgentId::kNone ? "none" : std::to_string(value);
    case FieldType::kRef:
      return value == UINT16_MAX ? "none" : std::to_string(value);
    case FieldType::kSlice:
    case FieldType::kText:
      return std::to_string(static_cast<uint64_t>(value) >> 32) + " from " +
             std::to_string(value & UINT32_MAX);
    default:
      return std::to_string(value);
  }
}

std::vector<std::string_view> SplitNames(std::string_view names) {
  std::vector<std::string_view> split;
  while (!names.empty()) {
    split.push_back(names.substr(0, names.find(' ')));
    names.remove_prefix(std::min(names.size(), split.back().size() + 1));
  }
  return split;
}

size_t FieldList::Enter(std::string_view name) {
  const size_t outer = prefix_.size();
  if (!name.empty()) prefix_.append(name).push_back('.');
  return outer;
}

Field& FieldList::Add(std::string_view name, const void* member, std::string_view doc) {
  Field& field = fields_.emplace_back();
  field.name = prefix_;
  field.name += name;
  field.offset = static_cast<uint32_t>(static_cast<const uint8_t*>(member) -
                                       static_cast<const uint8_t*>(row_));
  field.doc = doc;
  return field;
}

}  // namespace phalanx
