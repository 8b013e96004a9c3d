#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

// The calls beneath io/file.h that differ between POSIX and Windows. Paths are UTF-8, files are the
// C library's descriptors, and a call that fails sets errno.

namespace phalanx::system_file {

// Takes the flags of open(2), and returns a descriptor that no child inherits, or -1. A folder is
// EISDIR. Windows locks a writer's file here, so there a second writer gets EWOULDBLOCK.
int Open(const std::string& path, int flags, int permissions = 0666);

// Takes the writer's lock. False if another has it.
bool Lock(int descriptor);
bool IsLocked(const std::string& path);

// Each returns how many bytes it moved, or -1.
int64_t Read(int descriptor, std::span<uint8_t> bytes);
int64_t ReadAt(int descriptor, std::span<uint8_t> bytes, uint64_t offset);
int64_t Write(int descriptor, std::span<const uint8_t> bytes);

std::optional<uint64_t> Size(int descriptor);
bool Truncate(int descriptor, uint64_t size);
bool Sync(int descriptor);
bool IsUnlinked(int descriptor);

// Whether the system can spell the path. Windows needs valid UTF-8.
bool IsValidName(const std::string& path);
// Whether it is a device or a pipe, such as /dev/stdout.
bool IsStream(const std::string& path);
bool CanWriteInFolderOf(const std::string& path);
// Makes a new name survive a power cut.
bool SyncFolderOf(const std::string& path);
// Gives a file the name `to` in one step. It may keep the name `from` as well.
bool Publish(const std::string& from, const std::string& to, bool may_replace);

}  // namespace phalanx::system_file
