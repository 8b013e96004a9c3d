#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "io/path.h"
#include "io/system_file.h"

namespace phalanx::system_file {
namespace {

namespace fs = std::filesystem;

// A writer's lock is that it does not share writing.
constexpr DWORD kWriterShares = FILE_SHARE_READ | FILE_SHARE_DELETE;
constexpr DWORD kReaderShares = kWriterShares | FILE_SHARE_WRITE;

HANDLE HandleOf(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

// One call moves at most this much, as Windows counts in 32 bits.
DWORD CountOf(size_t size) { return static_cast<DWORD>(std::min<size_t>(size, 1 << 30)); }

// Passes on a Windows call's result, and sets errno if it failed.
bool Succeeded(BOOL result) {
  if (result) return true;
  const auto error = static_cast<int>(GetLastError());
  const std::error_condition posix = std::system_category().default_error_condition(error);
  errno = error == ERROR_SHARING_VIOLATION              ? EWOULDBLOCK
          : posix.category() == std::generic_category() ? posix.value()
                                                        : EIO;
  return false;
}

}  // namespace

int Open(const std::string& path, int flags, int /*permissions*/) {
  if (!IsValidName(path)) {
    errno = EILSEQ;
    return -1;
  }
  const bool writes = (flags & O_WRONLY) != 0;
  const DWORD disposition = (flags & O_EXCL) != 0    ? CREATE_NEW
                            : (flags & O_CREAT) != 0 ? OPEN_ALWAYS
                                                     : OPEN_EXISTING;
  const HANDLE handle = CreateFileW(
      PathOf(path).c_str(), writes ? GENERIC_WRITE | FILE_READ_ATTRIBUTES : GENERIC_READ,
      writes ? kWriterShares : kReaderShares, nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (!Succeeded(handle != INVALID_HANDLE_VALUE)) {
    const int error = errno;
    std::error_code ignored;
    errno = fs::is_directory(PathOf(path), ignored) ? EISDIR : error;
    return -1;
  }
  const int descriptor =
      _open_osfhandle(reinterpret_cast<intptr_t>(handle), (flags & O_APPEND) | O_NOINHERIT);
  if (descriptor < 0) CloseHandle(handle);
  return descriptor;
}

bool Lock(int /*descriptor*/) { return true; }

bool IsLocked(const std::string& path) {
  const int descriptor = Open(path, O_WRONLY);
  if (descriptor < 0) return errno == EWOULDBLOCK;
  _close(descriptor);
  return false;
}

int64_t Read(int descriptor, std::span<uint8_t> bytes) {
  return _read(descriptor, bytes.data(), CountOf(bytes.size()));
}

int64_t ReadAt(int descriptor, std::span<uint8_t> bytes, uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD count = 0;
  const BOOL result =
      ReadFile(HandleOf(descriptor), bytes.data(), CountOf(bytes.size()), &count, &place);
  return Succeeded(result || GetLastError() == ERROR_HANDLE_EOF) ? int64_t{count} : -1;
}

int64_t Write(int descriptor, std::span<const uint8_t> bytes) {
  return _write(descriptor, bytes.data(), CountOf(bytes.size()));
}

std::optional<uint64_t> Size(int descriptor) {
  LARGE_INTEGER size{};
  if (!Succeeded(GetFileSizeEx(HandleOf(descriptor), &size))) return std::nullopt;
  return static_cast<uint64_t>(size.QuadPart);
}

bool Truncate(int descriptor, uint64_t size) {
  const LARGE_INTEGER end{.QuadPart = static_cast<LONGLONG>(size)};
  const HANDLE handle = HandleOf(descriptor);
  return Succeeded(SetFilePointerEx(handle, end, nullptr, FILE_BEGIN) && SetEndOfFile(handle));
}

bool Sync(int descriptor) { return Succeeded(FlushFileBuffers(HandleOf(descriptor))); }

bool IsUnlinked(int descriptor) {
  FILE_STANDARD_INFO info{};
  return GetFileInformationByHandleEx(HandleOf(descriptor), FileStandardInfo, &info, sizeof info) &&
         info.DeletePending;
}

bool IsValidName(const std::string& path) {
  return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path.c_str(), -1, nullptr, 0) > 0;
}

// Only the library is built for Windows, and it writes only files.
bool IsStream(const std::string& /*path*/) { return false; }

// Access lists are too intricate to foretell, so this finds only a missing folder.
bool CanWriteInFolderOf(const std::string& path) {
  return _waccess((PathOf(path).parent_path() / ".").c_str(), 0) == 0;
}

// NTFS journals its names, and has no call to sync a folder.
bool SyncFolderOf(const std::string& /*path*/) { return true; }

bool Publish(const std::string& from, const std::string& to, bool may_replace) {
  const DWORD flags = MOVEFILE_WRITE_THROUGH | (may_replace ? MOVEFILE_REPLACE_EXISTING : 0);
  return Succeeded(MoveFileExW(PathOf(from).c_str(), PathOf(to).c_str(), flags));
}

}  // namespace phalanx::system_file

#endif
