#include "bake/models/import.h"

#include <algorithm>
#include <filesystem>

#include "io/file.h"
#include "io/spelling.h"
#include "state/hash_bytes.h"

namespace phalanx {

absl::StatusOr<ImportedModel> ImportModel(const std::string& path) {
  PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes, ReadFile(path, kMaxModelBytes));
  if (bytes.empty()) return BadInput(path + ": is empty");
  // The file's first characters, less any byte-order mark and UTF-16 zeros.
  std::string start;
  for (const uint8_t byte : std::span(bytes).first(std::min<size_t>(bytes.size(), 256))) {
    if (byte > ' ' && byte < 0x7F) start += static_cast<char>(byte);
  }
  if (start.starts_with("glTF") || start.starts_with('{')) return ParseGltf(bytes, path);
  if (start.starts_with("versionhttps://git-lfs"))
    return BadInput(path + ": is a Git LFS pointer, not the model; run `git lfs pull`");
  if (!FoldName(start).starts_with("hierarchy") &&
      FoldName(std::filesystem::path(path).extension().string()) != ".bvh") {
    return BadInput(path + ": is not a glTF, GLB or BVH file; export the model as glTF 2.0");
  }
  PHALANX_ASSIGN_OR_RETURN(Model model, ParseBvh(bytes, path));
  return ImportedModel{.model = std::move(model), .hash = HashBytes(bytes)};
}

}  // namespace phalanx
