#include "io/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

namespace phalanx {
namespace {

namespace fs = std::filesystem;

absl::Status Failed(std::string_view verb, const std::string& path, int error = errno) {
  if (error == EEXIST) {
    return absl::AlreadyExistsError(fmt::format("{}: exists already; --force replaces it", path));
  }
  if (error == EISDIR) return BadInput(fmt::format("{}: is a folder, not a file", path));
  if (error == ENOENT && verb == "read") {
    return absl::NotFoundError(fmt::format("{}: there is no such file", path));
  }
  return IoFailure(
      fmt::format("{}: cannot {}: {}", path, verb, std::generic_category().message(error)));
}

// Devices and pipes, such as /dev/stdout, are written in place: there is nothing in them to lose.
bool IsStream(const std::string& path) {
  struct stat info{};
  return stat(path.c_str(), &info) == 0 && (S_ISCHR(info.st_mode) || S_ISFIFO(info.st_mode));
}

absl::Status InUse(const std::string& path) {
  return IoFailure(fmt::format("{}: another process is writing it", path));
}

// The writer of a File holds its lock. A pipe is opened without waiting for its other end.
bool IsBeingWritten(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return is_locked;
}

// A new name survives a power cut only once its folder is synced. A folder that cannot be opened
// for reading cannot be synced, and is left to the system.
absl::Status SyncFolderOf(const std::string& path) {
  const int folder = open((fs::path(path).parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return absl::OkStatus();
  const int error = fsync(folder) == 0 || errno == EINVAL ? 0 : errno;
  close(folder);
  return error == 0 ? absl::OkStatus() : Failed("write", path, error);
}

// Gives `temporary` the name `path` in one step, and returns an errno or zero.
int Publish(const std::string& temporary, const std::string& path, IfExists if_exists) {
  if (if_exists == IfExists::kRefuse) {
    if (link(temporary.c_str(), path.c_str()) == 0) return 0;
    if (errno == EEXIST) return EEXIST;
    // Some file systems have no hard links. There the earlier check has to do.
  }
  return rename(temporary.c_str(), path.c_str()) == 0 ? 0 : errno;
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
    const ssize_t count = read(file.descriptor_, bytes.data() + size, bytes.size() - size);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return Failed("read", path);
    size += std::max<ssize_t>(count, 0);
    if (size > max_size) return too_large();
  }
  bytes.resize(size);
  return bytes;
}

absl::Status CheckWritable(const std::string& path, IfExists if_exists) {
  if (path.empty()) return BadInput("the name of the output file is empty");
  if (IsStream(path)) return absl::OkStatus();
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return Failed("write", path, EISDIR);
  if (if_exists == IfExists::kRefuse && fs::exists(fs::symlink_status(path, ignored))) {
    return Failed("write", path, EEXIST);
  }
  if (IsBeingWritten(path)) return InUse(path);
  const fs::path folder = fs::path(path).parent_path() / ".";
  return access(folder.c_str(), W_OK) == 0 ? absl::OkStatus() : Failed("write", path);
}

absl::Status WriteFile(const std::string& path, std::span<const uint8_t> bytes, IfExists if_exists,
                       int permissions) {
  PHALANX_RETURN_IF_ERROR(CheckWritable(path, if_exists));
  if (IsStream(path)) {
    PHALANX_ASSIGN_OR_RETURN(const File stream, File::Create(path, if_exists));
    return stream.Append(bytes);
  }

  static std::atomic<int> writes = 0;
  const std::string temporary = fmt::format("{}.{}-{}.part", path, getpid(), writes++);
  const File file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions),
                  path);
  if (file.descriptor_ < 0) return Failed("write", path);
  absl::Status status = file.Append(bytes);
  if (status.ok()) status = file.Sync();
  if (status.ok()) {
    if (const int error = Publish(temporary, path, if_exists))
      status = Failed("write", path, error);
  }
  unlink(temporary.c_str());
  return status.ok() ? SyncFolderOf(path) : status;
}

absl::StatusOr<File> File::OpenToRead(const std::string& path) {
  File file(open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  if (file.descriptor_ < 0) return Failed("read", path, errno == ENOTDIR ? ENOENT : errno);
  struct stat info{};
  if (fstat(file.descriptor_, &info) == 0 && S_ISDIR(info.st_mode)) {
    return Failed("read", path, EISDIR);
  }
  return file;
}

File File::InMemory(std::string name, std::vector<uint8_t> bytes) {
  File file(-1, std::move(name));
  file.memory_ = std::move(bytes);
  return file;
}

absl::StatusOr<File> File::Create(const std::string& path, IfExists if_exists) {
  if (IsStream(path)) {
    File stream(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), path);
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
  File file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | flags, 0666), path);
  if (file.descriptor_ < 0) return Failed("write", path);
  if (flock(file.descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return InUse(path);
  if (ftruncate(file.descriptor_, static_cast<off_t>(keep)) != 0) return Failed("write", path);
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
  struct stat info{};
  if (fstat(descriptor_, &info) != 0) return Failed("read", path_);
  return static_cast<uint64_t>(info.st_size);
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
    const ssize_t count =
        pread(descriptor_, bytes.data() + done, size - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return Failed("read", path_);
    done += std::max<ssize_t>(count, 0);
  }
  bytes.resize(done);
  return bytes;
}

absl::Status File::Append(std::span<const uint8_t> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return Failed("write", path_);
    bytes = bytes.subspan(std::max<ssize_t>(count, 0));
  }
  return absl::OkStatus();
}

bool File::IsUnlinked() const {
  struct stat info{};
  return fstat(descriptor_, &info) == 0 && S_ISREG(info.st_mode) && info.st_nlink == 0;
}

absl::Status File::Sync() const {
  // EINVAL means a device or pipe, which has nothing to sync.
  return fdatasync(descriptor_) == 0 || errno == EINVAL ? absl::OkStatus() : Failed("write", path_);
}

}  // namespace phalanx
