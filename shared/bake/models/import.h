#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "bake/models/model.h"
#include "bake/read/diagnostics.h"
#include "io/status.h"

namespace phalanx {

struct ImportedModel {
  Model model;
  std::vector<std::string> external_files;  // Other files that were read, relative to its folder.
  uint64_t hash = 0;                        // Of all the bytes that were read.
};

// Reads a glTF, GLB or BVH file, told apart by content.
absl::StatusOr<ImportedModel> ImportModel(const std::string& path);

// The buffers and images that the file names must be in the folder of `path`. An image that is
// missing is left empty, as only a figure needs it.
absl::StatusOr<ImportedModel> ParseGltf(std::span<const uint8_t> bytes, const std::string& path);

// The clip takes the file's name. As a capture has no mesh, it is given a plain one over its bones.
absl::StatusOr<Model> ParseBvh(std::span<const uint8_t> bytes, const std::string& path);

}  // namespace phalanx
