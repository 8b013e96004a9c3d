#include "state/snapshot.h"

#include <algorithm>
#include <cstring>

#include "proto/columns_generated.h"

namespace phalanx {
namespace {

// One field's place in a saved row and in a row in memory.
struct FieldCopy {
  size_t saved;
  size_t offset;
  size_t size;
};

flatbuffers::Offset<wire::Column> SaveColumn(const ColumnView& column,
                                             flatbuffers::FlatBufferBuilder& builder) {
  std::vector<flatbuffers::Offset<wire::Field>> fields;
  size_t saved_stride = 0;
  for (const Field& field : column.fields) {
    fields.push_back(wire::CreateFieldDirect(builder, field.name.c_str(),
                                             static_cast<uint8_t>(field.type), field.count));
    saved_stride += field.size();
  }
  uint8_t* out = nullptr;
  const auto rows = builder.CreateUninitializedVector(column.rows() * saved_stride, &out);
  if (column.IsDense()) {
    std::copy(column.bytes().begin(), column.bytes().end(), out);
  } else {
    for (uint32_t row = 0; row < column.rows(); ++row) {
      for (const Field& field : column.fields) {
        out = std::copy_n(column.row(row) + field.offset, field.size(), out);
      }
    }
  }
  // One statement each: the order in which arguments are evaluated differs between compilers.
  const auto name = builder.CreateString(column.name);
  const auto field_list = builder.CreateVector(fields);
  return wire::CreateColumn(builder, name, field_list, rows);
}

Failure LoadColumn(const wire::Column& saved, ColumnView& column) {
  std::vector<FieldCopy> copies;
  size_t saved_stride = 0;
  for (const wire::Field* saved_field : *saved.fields()) {
    const std::string name = saved_field->name()->str();
    const Field* field = column.Find(name);
    if (field == nullptr) return "has a field '" + name + "' that this program does not know";
    if (saved_field->type() != static_cast<uint8_t>(field->type) || saved_field->count() == 0 ||
        saved_field->count() > field->count) {
      return "gives its field '" + name + "' another type";
    }
    copies.push_back({saved_stride, field->offset, SizeOf(field->type) * saved_field->count()});
    saved_stride += copies.back().size;
  }
  // Rows that lack most of their fields would let a small file claim a great deal of memory.
  const size_t size = saved.rows()->size();
  if (saved_stride * 8 < column.stride() || size % saved_stride != 0) return "has broken rows";
  const auto rows = static_cast<uint32_t>(size / saved_stride);
  if ((column.kind == Rows::kAgents || column.kind == Rows::kFixed) && rows != column.rows()) {
    return "has " + std::to_string(rows) + " rows where " + std::to_string(column.rows()) +
           " are expected";
  }

  column.Resize(rows);
  if (rows == 0) return std::nullopt;
  const uint8_t* in = saved.rows()->data();
  uint8_t* out = column.row(0);
  const auto in_place = [](const FieldCopy& copy) { return copy.saved == copy.offset; };
  if (saved_stride == column.stride() && std::all_of(copies.begin(), copies.end(), in_place)) {
    std::memcpy(out, in, size);
    return std::nullopt;
  }
  for (uint32_t row = 0; row < rows; ++row, in += saved_stride, out += column.stride()) {
    for (const FieldCopy& copy : copies) std::memcpy(out + copy.offset, in + copy.saved, copy.size);
  }
  return std::nullopt;
}

// Lets a FlatBufferBuilder build in a caller's vector. A builder fills its memory from the end.
class BufferAllocator final : public flatbuffers::Allocator {
 public:
  explicit BufferAllocator(std::vector<uint8_t>& buffer) : buffer_(buffer) {}

  uint8_t* allocate(size_t size) override {
    if (buffer_.capacity() < size) {
      buffer_ = std::vector<uint8_t>();  // The old memory goes before the new comes.
      buffer_.reserve(size + size / 8);
    }
    buffer_.resize(size);
    return buffer_.data();
  }
  void deallocate(uint8_t* /*memory*/, size_t /*size*/) override {}
  uint8_t* reallocate_downward(uint8_t* old, size_t old_size, size_t size, size_t in_use_back,
                               size_t in_use_front) override {
    std::vector<uint8_t> larger(size);
    memcpy_downward(old, old_size, larger.data(), size, in_use_back, in_use_front);
    buffer_ = std::move(larger);
    return buffer_.data();
  }

 private:
  std::vector<uint8_t>& buffer_;
};

std::span<const uint8_t> BuildColumns(const ColumnList& columns, ColumnFormat format,
                                      flatbuffers::FlatBufferBuilder& builder) {
  std::vector<flatbuffers::Offset<wire::Column>> saved;
  saved.reserve(columns.size());
  for (const ColumnView& column : columns) saved.push_back(SaveColumn(column, builder));
  builder.Finish(wire::CreateSavedColumnsDirect(builder, format.version, &saved),
                 format.identifier);
  return {builder.GetBufferPointer(), builder.GetSize()};
}

constexpr size_t kRoomForNames = size_t{64} << 10;

}  // namespace

std::vector<uint8_t> SaveColumns(const ColumnList& columns, ColumnFormat format) {
  std::vector<uint8_t> buffer;
  const std::span<const uint8_t> bytes = SaveColumns(columns, format, buffer);
  std::memmove(buffer.data(), bytes.data(), bytes.size());
  buffer.resize(bytes.size());
  return buffer;
}

std::span<const uint8_t> SaveColumns(const ColumnList& columns, ColumnFormat format,
                                     std::vector<uint8_t>& buffer) {
  BufferAllocator allocator(buffer);
  flatbuffers::FlatBufferBuilder builder(columns.Bytes() + kRoomForNames, &allocator);
  return BuildColumns(columns, format, builder);
}

Failure LoadColumns(std::span<const uint8_t> bytes, ColumnFormat format, ColumnList& columns) {
  const std::string the = std::string("the ") + format.noun;
  if (bytes.size() < 8 || std::memcmp(bytes.data() + 4, format.identifier, 4) != 0) {
    return std::string("this is not a Phalanx ") + format.noun;
  }
  if (bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) return the + " is larger than 2 GiB";
  // FlatBuffers reads numbers in place, and the caller's bytes may be a part of something else.
  if (reinterpret_cast<uintptr_t>(bytes.data()) % alignof(uint32_t) != 0) {
    return LoadColumns(std::vector(bytes.begin(), bytes.end()), format, columns);
  }
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  if (!wire::VerifySavedColumnsBuffer(verifier)) return the + " is damaged";
  const wire::SavedColumns& root = *wire::GetSavedColumns(bytes.data());
  if (root.version() == 0 || root.version() > format.version) {
    return the + " has format " + std::to_string(root.version()) +
           ", and this program reads up to " + std::to_string(format.version);
  }
  for (size_t loaded = 0; const wire::Column* saved : *root.columns()) {
    if (loaded++ == columns.size()) return the + " has more columns than this program knows";
    const std::string name = saved->name()->str();
    ColumnView* column = columns.Find(name);
    const Failure failure =
        column != nullptr ? LoadColumn(*saved, *column) : "is not one that this program knows";
    if (failure) return (the + "'s column '").append(name).append("' ").append(*failure);
  }
  return std::nullopt;
}

}  // namespace phalanx
