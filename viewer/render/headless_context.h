#pragma once

#include <memory>

#include "io/status.h"

namespace phalanx::viewer {

// An OpenGL ES 3 context that needs no display. It is current on its thread while it lives.
class HeadlessContext {
 public:
  static absl::StatusOr<std::unique_ptr<HeadlessContext>> Open();
  HeadlessContext(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  explicit HeadlessContext(void* display) : display_(display) {}
  bool Start();

  void* display_;
};

}  // namespace phalanx::viewer
