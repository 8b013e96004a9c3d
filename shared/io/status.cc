#include "io/status.h"

namespace phalanx {

absl::Status CheckFailed(const std::string& message) { return absl::DataLossError(message); }
absl::Status BadInput(const std::string& message) { return absl::InvalidArgumentError(message); }
absl::Status IoFailure(const std::string& message) { return absl::UnavailableError(message); }

int ExitCode(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kOk:
      return 0;
    case absl::StatusCode::kDataLoss:
      return 1;
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kOutOfRange:
    case absl::StatusCode::kFailedPrecondition:
      return 2;
    default:
      return 3;
  }
}

std::string Message(const absl::Status& status) { return std::string(status.message()); }

}  // namespace phalanx
