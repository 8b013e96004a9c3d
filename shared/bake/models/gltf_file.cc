#include "bake/models/gltf_file.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <limits>
#include <nlohmann/json.hpp>

#include "bake/read/text.h"
#include "io/file.h"
#include "io/spelling.h"
#include "state/hash_bytes.h"

namespace phalanx {
namespace {

constexpr size_t kGlbHeaderBytes = 20;  // With the JSON chunk's own.
constexpr size_t kMostNumbers = size_t{1} << 27;
constexpr int kMaxJsonDepth = 64;
constexpr std::array<std::string_view, 5> kExtensions = {
    "KHR_mesh_quantization", "KHR_texture_transform", "KHR_materials_unlit", "KHR_lights_punctual",
    "KHR_materials_pbrSpecularGlossiness"};

template <class T>
T LoadAs(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

template <class T>
double LoadWhole(const uint8_t* bytes, bool normalised) {
  const double value = LoadAs<T>(bytes);
  return normalised ? std::max(value / std::numeric_limits<T>::max(), -1.0) : value;
}

double LoadComponent(const uint8_t* bytes, int type, bool normalised) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return LoadWhole<int8_t>(bytes, normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return LoadWhole<uint8_t>(bytes, normalised);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return LoadWhole<int16_t>(bytes, normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return LoadWhole<uint16_t>(bytes, normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return LoadWhole<uint32_t>(bytes, normalised);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return LoadAs<float>(bytes);
    default:
      throw GltfError(fmt::format("an accessor has the unknown component type {}", type));
  }
}

struct StridedRange {
  std::span<const uint8_t> view;
  size_t offset;
  size_t stride;  // 0 for packed.
  size_t count;
  size_t width;
  int type;
  bool normalised;
};

std::vector<double> ReadStrided(const StridedRange& range, int accessor) {
  const size_t size = std::max(1, tinygltf::GetComponentSizeInBytes(range.type));
  const size_t element = size * range.width;
  const size_t stride = range.stride != 0 ? range.stride : element;
  const size_t room = range.view.size();
  if (range.offset > room || element > room - range.offset ||
      range.count - 1 > (room - range.offset - element) / stride) {
    throw GltfError(fmt::format(
        "accessor {} is out of range: its {} elements from byte {} do not fit in its {} bytes",
        accessor, range.count, range.offset, room));
  }
  std::vector<double> values(range.count * range.width);
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t at = range.offset + i / range.width * stride + i % range.width * size;
    values[i] = LoadComponent(&range.view[at], range.type, range.normalised);
    if (!std::isfinite(values[i]))
      throw GltfError(fmt::format("accessor {} holds a value that is not a number", accessor));
  }
  return values;
}

// A buffer or an image that is a file of its own.
struct FileReference {
  std::string uri;
  bool is_buffer = false;
  uint64_t length = 0;  // Of a buffer.
};

// Undoes a URI's percent escapes. `plus` is what a plus sign stands for.
std::string DecodeUri(std::string_view uri, char plus) {
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    if (uri[i] == '%' && i + 2 < uri.size() && absl::ascii_isxdigit(uri[i + 1]) &&
        absl::ascii_isxdigit(uri[i + 2])) {
      path += static_cast<char>(std::stoi(std::string(uri.substr(i + 1, 2)), nullptr, 16));
      i += 2;
    } else {
      path += uri[i] == '+' ? plus : uri[i];
    }
  }
  return path;
}

// A SAX pass that checks the JSON before tinygltf reads it. tinygltf recurses without bound, and
// reports an unsupported extension only through whichever error it happens to cause. It also lists
// the files that are referred to.
class JsonPrecheck : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t value) override {
    if (IsInReference() && field_ == "byteLength") reference_.length = value;
    return true;
  }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return Enter(); }
  bool start_array(size_t /*size*/) override { return Enter(); }
  bool end_object() override {
    if (IsInReference()) {
      reference_.is_buffer = section_ == "buffers";
      if (!reference_.uri.empty()) references.push_back(reference_);
      reference_ = {};
    }
    return depth_-- > 0;
  }
  bool end_array() override { return depth_-- > 0; }
  bool key(string_t& name) override {
    if (depth_ <= 2) (depth_ == 1 ? section_ : member_) = name;
    if (depth_ == 3) field_ = name;
    return true;
  }
  bool string(string_t& text) override {
    if (section_ == "extensionsRequired" && std::ranges::count(kExtensions, text) == 0) {
      throw GltfError(fmt::format(
          "requires the extension {}, which is not supported; export it again without that",
          Quote(text)));
    }
    if (IsInReference() && field_ == "uri" && !text.starts_with("data:")) reference_.uri = text;
    if (section_ == "asset" && member_ == "version" && !text.starts_with("2."))
      throw GltfError(fmt::format("is glTF {}; export it as glTF 2.0", Quote(text)));
    return true;
  }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();
    throw GltfError(fmt::format("is cut short or is not valid JSON ({})",
                                what.substr(what.find(']') + 2, 160)));
  }

  std::vector<FileReference> references;

 private:
  bool IsInReference() const {
    return depth_ == 3 && (section_ == "buffers" || section_ == "images");
  }

  bool Enter() {
    if (++depth_ > kMaxJsonDepth) throw GltfError("is nested deeper than the limit of 64");
    return true;
  }

  int depth_ = 0;
  std::string section_;
  std::string member_;
  std::string field_;
  FileReference reference_;
};

std::span<const uint8_t> JsonChunk(std::span<const uint8_t> glb) {
  if (glb.size() < kGlbHeaderBytes) throw GltfError("is cut short, within its header");
  if (const auto version = LoadAs<uint32_t>(&glb[4]); version != 2)
    throw GltfError(fmt::format("is glTF {}; export it as glTF 2.0", version));
  const uint64_t json = LoadAs<uint32_t>(&glb[12]);
  uint64_t needed = kGlbHeaderBytes + json;
  if (needed + 8 <= glb.size()) needed += 8 + uint64_t{LoadAs<uint32_t>(&glb[needed])};
  needed = std::max<uint64_t>(needed, LoadAs<uint32_t>(&glb[8]));
  if (needed > glb.size())
    throw GltfError(fmt::format("is cut short: it has {} bytes of {}", glb.size(), needed));
  return glb.subspan(kGlbHeaderBytes, json);
}

// File callbacks through which tinygltf reads external buffers and images. Paths come as "./NAME".
struct ExternalFiles {
  std::string folder;
  ImportedModel& imported;

  const std::vector<FileReference>& references;
  size_t next_buffer = 0;  // Of the references. tinygltf reads the buffers first, and in order.

  // The buffer that tinygltf is asking for, or null once it has gone on to the images.
  const FileReference* BufferInHand() {
    while (next_buffer < references.size() && !references[next_buffer].is_buffer) ++next_buffer;
    return next_buffer < references.size() ? &references[next_buffer] : nullptr;
  }

  // tinygltf decodes a URI as a web form, where a plus sign is a space. The specification keeps the
  // sign, so that is tried if there is no file with the space.
  std::string NameIn(const std::string& path) const {
    const std::string asked = path.substr(2);
    std::error_code error;
    for (const FileReference& reference : references) {
      if (reference.uri.find('+') != std::string::npos && DecodeUri(reference.uri, ' ') == asked &&
          !std::filesystem::exists(ResolvePath(folder, asked), error))
        return ResolvePath("", DecodeUri(reference.uri, '+'));
    }
    return ResolvePath("", asked);
  }

  // An image outside the folder counts as missing, which matters only if a figure needs it.
  static bool Exists(const std::string& path, void* self) {
    auto& files = *static_cast<ExternalFiles*>(self);
    const std::string written = files.NameIn(path);
    const std::filesystem::path name = std::filesystem::path(written).lexically_normal();
    if (name.empty()) return false;
    const std::string full = ResolvePath(files.folder, name.string());
    if (name.is_absolute() || *name.begin() == ".." || !IsInside(full, files.folder)) {
      if (files.BufferInHand() == nullptr) return false;
      throw GltfError(fmt::format("the path {} leaves the model's folder", Quote(written)));
    }
    std::error_code error;
    return std::filesystem::is_regular_file(full, error);
  }

  static bool Read(std::vector<uint8_t>* out, std::string* /*error*/, const std::string& path,
                   void* self) {
    auto& files = *static_cast<ExternalFiles*>(self);
    ImportedModel& imported = files.imported;
    const std::string name = std::filesystem::path(files.NameIn(path)).lexically_normal().string();
    absl::StatusOr<std::vector<uint8_t>> bytes =
        ReadFile(ResolvePath(files.folder, name), kMaxModelBytes);
    if (!bytes.ok()) throw GltfError(Message(bytes.status()));
    *out = *std::move(bytes);
    if (std::ranges::count(imported.external_files, name) == 0)
      imported.external_files.push_back(name);
    imported.hash = imported.hash * 31 + HashBytes(*out);
    // A buffer's file may be longer than stated, which tinygltf would refuse.
    if (const FileReference* buffer = files.BufferInHand()) {
      if (buffer->length > 0 && buffer->length < out->size())
        out->resize(static_cast<size_t>(buffer->length));
      ++files.next_buffer;
    }
    return true;
  }

  // Later versions of tinygltf also ask for a size, which Read limits itself. They go to the disk
  // on their own unless every callback is given.
  template <class Callbacks = tinygltf::FsCallbacks>
  Callbacks AsCallbacks() {
    Callbacks callbacks{};
    callbacks.FileExists = &Exists;
    callbacks.ExpandFilePath = [](const std::string& name, void*) { return name; };
    callbacks.ReadWholeFile = &Read;
    callbacks.WriteWholeFile = [](std::string*, const std::string&, const std::vector<uint8_t>&,
                                  void*) { return false; };
    if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
      callbacks.GetFileSizeInBytes = [](size_t* size, std::string*, const std::string&, void*) {
        *size = 0;
        return true;
      };
    }
    callbacks.user_data = this;
    return callbacks;
  }
};

// An image in a buffer view is read later, once the view has been checked.
bool KeepEncoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                 std::string* /*warning*/, int /*width*/, int /*height*/, const uint8_t* bytes,
                 int size, void* /*user*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

std::string InOwnWords(const std::string& error) {
  std::string line(Trim(error.substr(0, std::min<size_t>(error.find('\n'), 200))));
  if (line.starts_with("File size mismatch")) return "a buffer is cut short: " + line;
  if (line.starts_with("File not found : ")) return "its file " + line.substr(17) + " is missing";
  return "is not valid glTF: " + line;
}

}  // namespace

GltfFile::GltfFile(std::span<const uint8_t> bytes, const std::string& path,
                   ImportedModel& imported) {
  imported.hash = HashBytes(bytes);
  const bool is_binary = bytes.size() >= 4 && std::ranges::equal(bytes.first(4), AsBytes("glTF"));
  std::string text;
  if (!is_binary) {
    Diagnostics diagnostics;
    text = DecodeText(bytes, Place(path), diagnostics).value_or("");
    if (!diagnostics.ok()) throw GltfError("is not UTF-8 text, as glTF must be");
  }
  const std::span<const uint8_t> json = is_binary ? JsonChunk(bytes) : AsBytes(text);
  JsonPrecheck precheck;
  nlohmann::json::sax_parse(json.begin(), json.end(), &precheck);

  const std::string folder = std::filesystem::path(path).parent_path().string();
  ExternalFiles external_files{folder.empty() ? "." : folder, imported, precheck.references};
  tinygltf::TinyGLTF reader;
  reader.SetFsCallbacks(external_files.AsCallbacks());
  reader.SetImageLoader(&KeepEncoded, nullptr);
  std::string error;
  std::string warning;
  const bool loaded = is_binary
                          ? reader.LoadBinaryFromMemory(&gltf_, &error, &warning, bytes.data(),
                                                        static_cast<uint32_t>(bytes.size()), ".")
                          : reader.LoadASCIIFromString(&gltf_, &error, &warning, text.data(),
                                                       static_cast<uint32_t>(text.size()), ".");
  if (!loaded) throw GltfError(InOwnWords(error));
}

std::span<const uint8_t> GltfFile::View(int index) const {
  const tinygltf::BufferView& view = At(gltf_.bufferViews, index, "buffer view");
  const std::vector<uint8_t>& data = At(gltf_.buffers, view.buffer, "buffer").data;
  if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset) {
    throw GltfError(
        fmt::format("buffer view {} is out of range: its buffer has {} bytes", index, data.size()));
  }
  return std::span(data).subspan(view.byteOffset, view.byteLength);
}

int GltfFile::WidthOf(int accessor) const {
  return tinygltf::GetNumComponentsInType(At(gltf_.accessors, accessor, "accessor").type);
}

std::vector<double> GltfFile::Read(int accessor, int width) const {
  if (WidthOf(accessor) != width) {
    throw GltfError(fmt::format("accessor {} has {} components where {} belong", accessor,
                                WidthOf(accessor), width));
  }
  const tinygltf::Accessor& data = gltf_.accessors[accessor];
  const auto wide = static_cast<size_t>(width);
  // Accessors can be shared or have no bytes, so a small file could ask for any amount of memory.
  if (data.count == 0 || data.count > (kMostNumbers - numbers_read_) / wide) {
    throw GltfError(
        fmt::format("accessor {} is out of range: it has {} elements, and a model may "
                    "hold from 1 to the limit of {} numbers in all",
                    accessor, data.count, kMostNumbers));
  }
  numbers_read_ += data.count * wide;
  std::vector<double> values;
  if (data.bufferView >= 0) {
    values = ReadStrided(
        {View(data.bufferView), data.byteOffset, gltf_.bufferViews[data.bufferView].byteStride,
         data.count, wide, data.componentType, data.normalized},
        accessor);
  }
  values.resize(data.count * wide);
  if (!data.sparse.isSparse) return values;

  const int count = data.sparse.count;
  const auto& at = data.sparse.indices;
  const auto& with = data.sparse.values;
  const auto size = [](auto number) { return static_cast<size_t>(number); };
  const std::vector<double> places = ReadStrided(
      {View(at.bufferView), size(at.byteOffset), 0, size(count), 1, at.componentType, false},
      accessor);
  const std::vector<double> changes =
      ReadStrided({View(with.bufferView), size(with.byteOffset), 0, size(count), wide,
                   data.componentType, data.normalized},
                  accessor);
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i] < 0 || places[i] >= static_cast<double>(data.count))
      throw GltfError(fmt::format("accessor {} has a sparse index out of range", accessor));
    std::copy_n(&changes[i * wide], wide, &values[static_cast<size_t>(places[i]) * wide]);
  }
  return values;
}

std::vector<uint8_t> GltfFile::ImageBytes(int image) const {
  const tinygltf::Image& source = At(gltf_.images, image, "image");
  if (source.bufferView < 0) return source.image;
  const std::span<const uint8_t> view = View(source.bufferView);
  return {view.begin(), view.end()};
}

}  // namespace phalanx
