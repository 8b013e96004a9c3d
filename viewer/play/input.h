#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <set>
#include <string>
#include <vector>

namespace phalanx::viewer {

// A key is its capital in ASCII, or one of these, which are GLFW's numbers.
namespace key {
inline constexpr int kEscape = 256;
inline constexpr int kEnter = 257;
inline constexpr int kTab = 258;
inline constexpr int kBackspace = 259;
inline constexpr int kRight = 262;
inline constexpr int kLeft = 263;
inline constexpr int kDown = 264;
inline constexpr int kUp = 265;
inline constexpr int kPageUp = 266;
inline constexpr int kPageDown = 267;
inline constexpr int kHome = 268;
inline constexpr int kF1 = 290;
inline constexpr int kF3 = 292;
inline constexpr int kF4 = 293;
inline constexpr int kLeftShift = 340;
inline constexpr int kRightShift = 344;
}  // namespace key

enum MouseButton : uint8_t { kLeftButton, kRightButton, kMiddleButton };

// One frame's. A button changes at most once in a frame, so no click is lost in a slow one.
struct Input {
  glm::vec2 mouse{-1, -1};  // Pixels from the top left.
  std::array<bool, 3> buttons{};
  float wheel = 0;
  bool shift = false;  // At the last click, as is `control`.
  bool control = false;
  std::set<int> held;
  std::vector<int> pressed;
  std::u32string typed;  // It comes before any Enter or Backspace among those.

  bool HoldsShift() const {
    return held.contains(key::kLeftShift) || held.contains(key::kRightShift);
  }

  // 1, 0 or -1.
  float Axis(int more, int less) const {
    return (held.contains(more) ? 1.F : 0.F) - (held.contains(less) ? 1.F : 0.F);
  }
};

}  // namespace phalanx::viewer
