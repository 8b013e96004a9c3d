#ifndef _WIN32

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "io/system_file.h"

namespace phalanx::system_file {
namespace {

std::filesystem::path FolderOf(const std::string& path) {
  return std::filesystem::path(path).parent_path() / ".";
}

void CloseKeepingErrno(int descriptor) {
  const int error = errno;
  close(descriptor);
  errno = error;
}

}  // namespace

int Open(const std::string& path, int flags, int permissions) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, permissions);
  struct stat info{};
  if (descriptor < 0 || fstat(descriptor, &info) != 0 || !S_ISDIR(info.st_mode)) return descriptor;
  close(descriptor);
  errno = EISDIR;
  return -1;
}

bool Lock(int descriptor) {
  return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

// A pipe is opened without waiting for its other end.
bool IsLocked(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return is_locked;
}

int64_t Read(int descriptor, std::span<uint8_t> bytes) {
  return read(descriptor, bytes.data(), bytes.size());
}

int64_t ReadAt(int descriptor, std::span<uint8_t> bytes, uint64_t offset) {
  return pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
}

int64_t Write(int descriptor, std::span<const uint8_t> bytes) {
  return write(descriptor, bytes.data(), bytes.size());
}

std::optional<uint64_t> Size(int descriptor) {
  struct stat info{};
  if (fstat(descriptor, &info) != 0) return std::nullopt;
  return static_cast<uint64_t>(info.st_size);
}

bool Truncate(int descriptor, uint64_t size) {
  return ftruncate(descriptor, static_cast<off_t>(size)) == 0;
}

// EINVAL means a device or pipe, which has nothing to sync.
bool Sync(int descriptor) { return fdatasync(descriptor) == 0 || errno == EINVAL; }

bool IsUnlinked(int descriptor) {
  struct stat info{};
  if (fstat(descriptor, &info) != 0 || !S_ISREG(info.st_mode)) return false;
  if (info.st_nlink == 0) return true;
  // A container's fuse-overlayfs goes on counting a link, but Linux marks the open file's name.
  std::error_code error;
  const std::filesystem::path name =
      std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), error);
  return name.native().ends_with(" (deleted)") && !std::filesystem::exists(name, error);
}

bool IsValidName(const std::string& /*path*/) { return true; }

bool IsStream(const std::string& path) {
  struct stat info{};
  return stat(path.c_str(), &info) == 0 && (S_ISCHR(info.st_mode) || S_ISFIFO(info.st_mode));
}

bool CanWriteInFolderOf(const std::string& path) {
  return access(FolderOf(path).c_str(), W_OK) == 0;
}

// A folder that cannot be opened for reading cannot be synced, and is left to the system.
bool SyncFolderOf(const std::string& path) {
  const int folder = open(FolderOf(path).c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return true;
  const bool is_synced = fsync(folder) == 0 || errno == EINVAL;
  CloseKeepingErrno(folder);
  return is_synced;
}

bool Publish(const std::string& from, const std::string& to, bool may_replace) {
  if (!may_replace) {
    if (link(from.c_str(), to.c_str()) == 0) return true;
    if (errno == EEXIST) return false;
    // Some file systems have no hard links. There the caller's earlier check has to do.
  }
  return rename(from.c_str(), to.c_str()) == 0;
}

}  // namespace phalanx::system_file

#endif
