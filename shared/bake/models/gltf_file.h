#pragma once

#include <tiny_gltf.h>

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "bake/models/import.h"

namespace phalanx {

// Thrown where the reader finds a bad index or range in a file. ParseGltf catches it.
struct GltfError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A parsed glTF file, with checked access to its data. tinygltf itself checks almost no ranges.
class GltfFile {
 public:
  // Records the external files that it reads in `imported`.
  GltfFile(std::span<const uint8_t> bytes, const std::string& path, ImportedModel& imported);

  const tinygltf::Model* operator->() const { return &gltf_; }

  template <class T>
  static const T& At(const std::vector<T>& list, int index, const char* noun) {
    if (index < 0 || index >= std::ssize(list)) {
      throw GltfError(std::string(noun) + " " + std::to_string(index) +
                      " is out of range: the file has " + std::to_string(list.size()));
    }
    return list[index];
  }

  // An accessor's elements, end to end. Each must have `width` components.
  std::vector<double> Read(int accessor, int width) const;
  int WidthOf(int accessor) const;

  // The encoded bytes of an image; empty if its file is missing.
  std::vector<uint8_t> ImageBytes(int image) const;

 private:
  std::span<const uint8_t> View(int index) const;

  tinygltf::Model gltf_;
  mutable size_t numbers_read_ = 0;
};

}  // namespace phalanx
