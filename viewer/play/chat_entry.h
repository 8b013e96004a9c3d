#pragma once

#include <optional>
#include <string>

#include "stream/chat.h"
#include "viewer/play/input.h"

namespace phalanx::viewer {

// The line of chat that the player is typing. While it is open it takes the whole keyboard.
class ChatEntry {
 public:
  void Open() { letters_.emplace(); }
  bool is_open() const { return letters_.has_value(); }
  bool to_team() const { return to_team_; }
  std::string text() const;

  // Enter closes it and gives the line, unless that is empty. Escape only closes it, and Tab
  // changes the audience.
  std::optional<ChatLine> Type(const Input& input);

 private:
  std::optional<std::u32string> letters_;
  bool to_team_ = true;
};

}  // namespace phalanx::viewer
