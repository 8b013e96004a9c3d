#include "tools/write_files.h"

#include "io/file.h"

namespace phalanx {

absl::Status WriteFiles(std::vector<Asset> files, const std::filesystem::path& folder, bool force) {
  std::error_code error;
  std::erase_if(files, [&](const Asset& file) {
    const auto old = ReadFile(folder / file.name, file.bytes.size());
    return old.ok() && *old == file.bytes;
  });
  for (const Asset& file : files) {
    if (std::filesystem::exists(folder / file.name, error))
      PHALANX_RETURN_IF_ERROR(CheckWritable(folder / file.name, ReplaceIf(force)));
  }
  for (const Asset& file : files) {
    std::filesystem::create_directories((folder / file.name).parent_path(), error);
    PHALANX_RETURN_IF_ERROR(WriteFile(folder / file.name, file.bytes, ReplaceIf(force)));
  }
  return absl::OkStatus();
}

}  // namespace phalanx
