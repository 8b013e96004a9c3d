#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "math/vector.h"

// Chat and map pings. They pass through the gateway, and are in no tick and no replay.

namespace phalanx {

namespace wire {
struct Said;
struct Say;
}  // namespace wire

struct ChatLine {
  static constexpr size_t kMaxBytes = 256;

  std::string text;  // A ping's may be empty.
  bool to_team = false;
  std::optional<Vec2> ping;

  // The server says who it is from.
  uint16_t slot = 0;
  std::string name;
};

// A player's text as one line of valid UTF-8 that cannot disturb what is shown beside it. Bytes
// that are not UTF-8 become U+FFFD. Controls, line breaks and changes of direction become spaces.
std::string PlainLine(std::string_view text);

std::vector<uint8_t> WriteSay(const ChatLine& line);
std::vector<uint8_t> WriteSaid(const ChatLine& line);

// Both make the texts plain, and give nothing if one is too long.
std::optional<ChatLine> ReadSay(const wire::Say& message);
std::optional<ChatLine> ReadSaid(const wire::Said& message);

}  // namespace phalanx
