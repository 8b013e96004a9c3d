#include "io/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "io/path.h"
#include "io/system_file.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

absl::Status Failed(std::string_view verb, const std::string& path, int error = errno) {
  if (error == EEXIST) {
    return absl::AlreadyExistsError(fmt::format("{}: exists already; --force replaces it", path));
  }
  if (error == EILSEQ) return BadInput(fmt::format("{}: the name is not UTF-8", path));
  if (error == EISDIR) return BadInput(fmt::format("{}: is a folder, not a file", path));
  if (error == ENOENT && verb == "read") {
    return absl::NotFoundError(fmt::format("{}: there is no such file", path));
  }
  return IoFailure(
      fmt::format("{}: cannot {}: {}", path, verb, std::generic_category().message(error)));
}

absl::Status InUse(const std::string& path) {
  return IoFailure(fmt::format("{}: another process is writing it", path));
}

absl::Status SyncFolderOf(const std::string& path) {
  return system_file::SyncFolderOf(path) ? absl::OkStatus() : Failed("write", path);
}

}  // namespace

absl::StatusOr<std::vector<uint8_t>> ReadFile(const std::string& path, uint64_t max_size) {
  PHALANX_ASSIGN_OR_RETURN(const File file, File::OpenToRead(path));
  PHALANX_ASSIGN_OR_RETURN(const uint64_t stated_size, file.Size());
  const auto too_large = [&] {
    return BadInput(fmt::format("{}: is larger than the limit of {}", path,
                                max_size >> 20 > 0 ? fmt::format("{} MiB", max_size >> 20)
                                                   : fmt::format("{} bytes", max_size)));
  };
  if (stated_size > max_size) return too_large();

  // A pipe states no size, so the buffer can grow.
  std::vector<uint8_t> bytes(stated_size + 1);
  size_t size = 0;
  while (true) {
    if (size == bytes.size()) bytes.resize(std::min<uint64_t>(size * 2 + 4096, max_size + 1));
    const int64_t count = system_file::Read(file.descriptor_, std::span(bytes).subspan(size));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return Failed("read", path);
    size += std::max<int64_t>(count, 0);
    if (size > max_size) return too_large();
  }
  bytes.resize(size);
  return bytes;
}

absl::Status CheckWritable(const std::string& path, IfExists if_exists) {
  if (path.empty()) return BadInput("the name of the output file is empty");
  if (!system_file::IsValidName(path)) return Failed("write", path, EILSEQ);
  if (system_file::IsStream(path)) return absl::OkStatus();
  std::error_code ignored;
  if (fs::is_directory(PathOf(path), ignored)) return Failed("write", path, EISDIR);
  if (if_exists == IfExists::kRefuse && fs::exists(fs::symlink_status(PathOf(path), ignored))) {
    return Failed("write", path, EEXIST);
  }
  if (system_file::IsLocked(path)) return InUse(path);
  return system_file::CanWriteInFolderOf(path) ? absl::OkStatus() : Failed("write", path);
}

absl::Status WriteFile(const std::string& path, std::span<const uint8_t> bytes, IfExists if_exists,
                       int permissions) {
  PHALANX_RETURN_IF_ERROR(CheckWritable(path, if_exists));
  // A device or a pipe is written in place: there is nothing in it to lose.
  if (system_file::IsStream(path)) {
    PHALANX_ASSIGN_OR_RETURN(const File stream, File::Create(path, if_exists));
    return stream.Append(bytes);
  }

  static std::atomic<int> writes = 0;
  const std::string temporary = fmt::format("{}.{}-{}.part", path, getpid(), writes++);
  const File file(system_file::Open(temporary, O_WRONLY | O_CREAT | O_EXCL, permissions), path);
  if (file.descriptor_ < 0) return Failed("write", path);
  absl::Status status = file.Append(bytes);
  if (status.ok()) status = file.Sync();
  if (status.ok() && !system_file::Publish(temporary, path, if_exists == IfExists::kReplace))
    status = Failed("write", path);
  std::error_code ignored;
  fs::remove(PathOf(temporary), ignored);
  return status.ok() ? SyncFolderOf(path) : status;
}

absl::StatusOr<File> File::OpenToRead(const std::string& path) {
  File file(system_file::Open(path, O_RDONLY), path);
  if (file.descriptor_ < 0) return Failed("read", path, errno == ENOTDIR ? ENOENT : errno);
  return file;
}

File File::InMemory(std::string name, std::vector<uint8_t> bytes) {
  File file(-1, std::move(name));
  file.memory_ = std::move(bytes);
  return file;
}

absl::StatusOr<File> File::Create(const std::string& path, IfExists if_exists) {
  if (system_file::IsStream(path)) {
    File stream(system_file::Open(path, O_WRONLY | O_APPEND), path);
    if (stream.descriptor_ < 0) return Failed("write", path);
    return stream;
  }
  PHALANX_ASSIGN_OR_RETURN(
      File file, OpenLocked(path, O_CREAT | (if_exists == IfExists::kRefuse ? O_EXCL : 0), 0));
  PHALANX_RETURN_IF_ERROR(SyncFolderOf(path));
  return file;
}

absl::StatusOr<File> File::OpenToAppend(const std::string& path, uint64_t bytes_to_keep) {
  return OpenLocked(path, 0, bytes_to_keep);
}

absl::StatusOr<File> File::OpenLocked(const std::string& path, int flags, uint64_t keep) {
  File file(system_file::Open(path, O_WRONLY | O_APPEND | flags), path);
  if (file.descriptor_ < 0) return errno == EWOULDBLOCK ? InUse(path) : Failed("write", path);
  if (!system_file::Lock(file.descriptor_)) return InUse(path);
  if (!system_file::Truncate(file.descriptor_, keep)) return Failed("write", path);
  return file;
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      path_(std::move(other.path_)),
      memory_(std::move(other.memory_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  std::swap(memory_, other.memory_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<uint64_t> File::Size() const {
  if (memory_) return memory_->size();
  if (const std::optional<uint64_t> size = system_file::Size(descriptor_)) return *size;
  return Failed("read", path_);
}

absl::StatusOr<std::vector<uint8_t>> File::ReadAt(uint64_t offset, size_t size) const {
  if (memory_) {
    const std::span rest = std::span(*memory_).subspan(std::min<uint64_t>(offset, memory_->size()));
    const std::span part = rest.first(std::min(size, rest.size()));
    return std::vector(part.begin(), part.end());
  }
  std::vector<uint8_t> bytes(size);
  size_t done = 0;
  while (done < size) {
    const int64_t count =
        system_file::ReadAt(descriptor_, std::span(bytes).subspan(done), offset + done);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return Failed("read", path_);
    done += std::max<int64_t>(count, 0);
  }
  bytes.resize(done);
  return bytes;
}

absl::Status File::Append(std::span<const uint8_t> bytes) const {
  while (!bytes.empty()) {
    const int64_t count = system_file::Write(descriptor_, bytes);
    if (count < 0 && errno != EINTR) return Failed("write", path_);
    bytes = bytes.subspan(std::max<int64_t>(count, 0));
  }
  return absl::OkStatus();
}

bool File::IsUnlinked() const { return system_file::IsUnlinked(descriptor_); }

absl::Status File::Sync() const {
  return system_file::Sync(descriptor_) ? absl::OkStatus() : Failed("write", path_);
}

}  // namespace phalanx
