#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/status.h"

namespace phalanx {

// What to do about an output file that exists already. `--force` means kReplace.
enum class IfExists { kRefuse, kReplace };

inline IfExists ReplaceIf(bool force) { return force ? IfExists::kReplace : IfExists::kRefuse; }

inline std::span<const uint8_t> AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

// Reads a whole file or pipe. One larger than `max_size` is refused before it is read.
absl::StatusOr<std::vector<uint8_t>> ReadFile(const std::string& path, uint64_t max_size);

// Fails as WriteFile would, so that a long job can stop before it starts.
absl::Status CheckWritable(const std::string& path, IfExists if_exists);

// Writes the whole file or nothing: a failure leaves what was there before. It refuses to replace a
// file that a File is writing.
absl::Status WriteFile(const std::string& path, std::span<const uint8_t> bytes, IfExists if_exists,
                       int permissions = 0666);

// An open file, for those that are read in parts or grow over time.
class File {
 public:
  static absl::StatusOr<File> OpenToRead(const std::string& path);

  // Bytes that read as a file would. `name` stands for the path in messages.
  static File InMemory(std::string name, std::vector<uint8_t> bytes);

  // These two lock the file, so that a second writer is refused and destroys nothing.
  static absl::StatusOr<File> Create(const std::string& path, IfExists if_exists);
  static absl::StatusOr<File> OpenToAppend(const std::string& path, uint64_t bytes_to_keep);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  const std::string& path() const { return path_; }
  absl::StatusOr<uint64_t> Size() const;

  // Gives fewer than `size` bytes only where the file ends. Any thread may call it.
  absl::StatusOr<std::vector<uint8_t>> ReadAt(uint64_t offset, size_t size) const;

  // Appended bytes survive the death of the process; after Sync, a power cut too.
  absl::Status Append(std::span<const uint8_t> bytes) const;
  absl::Status Sync() const;
  // Whether it has been deleted or replaced since it was opened, so that no name leads to it.
  bool IsUnlinked() const;

 private:
  friend absl::StatusOr<std::vector<uint8_t>> ReadFile(const std::string& path, uint64_t max_size);
  friend absl::Status WriteFile(const std::string& path, std::span<const uint8_t> bytes,
                                IfExists if_exists, int permissions);

  File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}
  static absl::StatusOr<File> OpenLocked(const std::string& path, int flags, uint64_t keep);

  int descriptor_;
  std::string path_;
  std::optional<std::vector<uint8_t>> memory_;  // In place of a descriptor.
};

}  // namespace phalanx
