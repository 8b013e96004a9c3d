#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <string>
#include <utility>

namespace phalanx {

// The three ways to fail, one for each exit code. A message is a whole sentence for the user, and
// names the file, the line and the cause where there are such.
absl::Status CheckFailed(const std::string& message);  // 1: a mismatch or a damaged replay.
absl::Status BadInput(const std::string& message);     // 2: the user can fix what they gave.
absl::Status IoFailure(const std::string& message);    // 3: the disk or the network.

int ExitCode(const absl::Status& status);

// The message as a standard string; Abseil's own string_view does not convert.
std::string Message(const absl::Status& status);

}  // namespace phalanx

#define PHALANX_RETURN_IF_ERROR(expression)                                 \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

#define PHALANX_JOIN_TOKENS(a, b) a##b
#define PHALANX_RESULT_NAME(line) PHALANX_JOIN_TOKENS(result_on_line_, line)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` can be a declaration.
#define PHALANX_ASSIGN_OR_RETURN(target, expression)                                      \
  auto PHALANX_RESULT_NAME(__LINE__) = (expression);                                      \
  if (!PHALANX_RESULT_NAME(__LINE__).ok()) return PHALANX_RESULT_NAME(__LINE__).status(); \
  target = *std::move(PHALANX_RESULT_NAME(__LINE__))
// NOLINTEND(bugprone-macro-parentheses)
