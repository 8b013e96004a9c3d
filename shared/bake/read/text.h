#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bake/read/diagnostics.h"

namespace phalanx {

inline constexpr uint64_t kMaxTextBytes = uint64_t{64} << 20;

// Turns a file's bytes into UTF-8 with LF line ends and plain spaces for no-break ones. It takes
// UTF-8 and UTF-16, with or without a byte-order mark, and any line ends. A legacy encoding cannot
// be told from another, so it is an error that says how to save the file.
std::optional<std::string> DecodeText(std::span<const uint8_t> bytes, const Place& file,
                                      Diagnostics& diagnostics);

std::optional<std::string> ReadText(const std::string& path, Diagnostics& diagnostics);

// Drops white space from both ends, including the kinds that are pasted in unseen: no-break,
// zero-width and ideographic spaces.
std::string_view Trim(std::string_view text);

// A path that a file in `folder` gives, with either kind of slash.
std::string ResolvePath(const std::string& folder, std::string path);

// Whether a path leads to somewhere in a folder, once links are followed.
bool IsInside(const std::string& path, const std::string& folder);

// The parts between separators. Nothing is dropped, so "a,,b" has three.
std::vector<std::string_view> Split(std::string_view text, char separator);

}  // namespace phalanx
