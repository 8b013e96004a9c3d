#include "c_api/boundary.h"

#include <array>
#include <cmath>

namespace phalanx::c_api {
namespace {

// A plain array, as a thread-local destructor would keep an engine from unloading the library.
thread_local std::array<char, 512> last_error;

}  // namespace

phalanx_status Fail(phalanx_status status, const char* cause) noexcept {
  const size_t length = std::string_view(cause).copy(last_error.data(), last_error.size() - 1);
  last_error[length] = 0;
  return status;
}

const char* LastError() noexcept { return last_error.data(); }

void RequireSize(uint32_t size, size_t least, const char* name) {
  if (size >= least) return;
  throw UsageError{PHALANX_ERROR_SIZE, std::string(name) + " has size " + std::to_string(size) +
                                           ", and needs at least " + std::to_string(least)};
}

void CopyOut(const void* from, size_t size, void* to, size_t room) {
  std::memcpy(to, from, std::min(size, room));
  if (room > size) std::memset(static_cast<uint8_t*>(to) + size, 0, room - size);
}

Fixed FixedOf(double value, double most, std::string_view name) {
  if (std::abs(value) <= most) return Fixed::FromRaw(std::llround(value * Fixed::kOne));
  throw UsageError{PHALANX_ERROR_ARGUMENT, std::string(name) + " must be a number within " +
                                               std::to_string(std::llround(most)) + " of zero"};
}

}  // namespace phalanx::c_api
