#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "c_api/first_sizes.h"
#include "io/status.h"
#include "math/fixed.h"
#include "phalanx/client.h"

// What every function of the C interface does at its edge: it checks what the caller hands in,
// copies structs of another release's size, and turns whatever is thrown into a code.

namespace phalanx::c_api {

// Thrown for a caller's mistake. It leaves the client as it was.
struct UsageError {
  phalanx_status status;
  std::string cause;
};

inline void Require(bool holds, phalanx_status status, const char* cause) {
  if (!holds) throw UsageError{status, cause};
}

template <class T>
T* NonNull(T* pointer, const char* name) {
  if (pointer == nullptr) throw UsageError{PHALANX_ERROR_NULL, std::string(name) + " is null"};
  return pointer;
}

// Keeps the cause for phalanx_last_error, and returns the status.
phalanx_status Fail(phalanx_status status, const char* cause) noexcept;
const char* LastError() noexcept;

phalanx_status Guard(const auto& work) noexcept {
  try {
    work();
    return PHALANX_OK;
  } catch (const UsageError& error) {
    return Fail(error.status, error.cause.c_str());
  } catch (const std::exception& error) {
    return Fail(PHALANX_ERROR_INTERNAL, error.what());
  } catch (...) {
    return Fail(PHALANX_ERROR_INTERNAL, "an unknown exception was thrown");
  }
}

// Throws a failed status as a UsageError with that code.
inline void Check(const absl::Status& status, phalanx_status code) {
  if (!status.ok()) throw UsageError{code, Message(status)};
}

template <class T>
T Checked(absl::StatusOr<T> result, phalanx_status code) {
  Check(result.status(), code);
  return *std::move(result);
}

inline std::string TextOr(const char* text, const char* otherwise = "") {
  return text != nullptr ? text : otherwise;
}

// Keeps the calls on one client or host from overlapping, and refuses all after an internal error.
class CallGate {
 public:
  phalanx_status Run(const auto& work) noexcept {
    if (busy_.exchange(true)) {
      return Fail(PHALANX_ERROR_WRONG_ORDER,
                  "it is in another call: this one is from a callback or a second thread");
    }
    const phalanx_status status =
        broken_ ? Fail(PHALANX_ERROR_INTERNAL, "it is broken by an earlier error") : Guard(work);
    broken_ = status == PHALANX_ERROR_INTERNAL;
    busy_ = false;
    return status;
  }

 private:
  std::atomic<bool> busy_ = false;
  bool broken_ = false;
};

void RequireSize(uint32_t size, size_t least, const char* name);

// Copies as much as fits, and zeroes what only a later release knows of.
void CopyOut(const void* from, size_t size, void* to, size_t room);

// Copies a struct from the caller. Members that the caller's release lacks are zero.
template <class T>
T CopyIn(const T* given, const char* name) {
  RequireSize(NonNull(given, name)->size, FirstSize(given), name);
  T whole{};
  std::memcpy(&whole, given, std::min<size_t>(given->size, sizeof whole));
  return whole;
}

// An output struct of the caller's. It is checked before the work is done, and written after.
template <class T>
class OutStruct {
 public:
  OutStruct(T* out, const char* name) : out_(NonNull(out, name)) {
    RequireSize(out->size, FirstSize(out), name);
  }
  void Write(T value) const {
    value.size = out_->size;
    CopyOut(&value, sizeof value, out_, value.size);
  }

 private:
  T* out_;
};

// An output list of the caller's, checked and written in the same way.
template <class T>
class OutList {
 public:
  explicit OutList(phalanx_list* list) : list_(NonNull(list, "the list")) {
    list->count = 0;
    RequireSize(list->item_size, FirstSize(static_cast<T*>(nullptr)), "the list's item");
    if (list->capacity > 0) NonNull(list->items, "the list's `items`");
  }
  void Write(std::span<const T> items) const {
    list_->count = static_cast<uint32_t>(items.size());
    Require(items.size() <= list_->capacity, PHALANX_ERROR_SHORT_BUFFER,
            "the list is too short; its count says how many items there are");
    auto* to = static_cast<uint8_t*>(list_->items);
    for (size_t i = 0; i < items.size(); ++i)
      CopyOut(&items[i], sizeof(T), to + i * list_->item_size, list_->item_size);
  }

 private:
  phalanx_list* list_;
};

// Refuses what is not a number, or is more than `most` from zero.
Fixed FixedOf(double value, double most, std::string_view name);

}  // namespace phalanx::c_api
