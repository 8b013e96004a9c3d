#include "viewer/play/chat_entry.h"

#include <utf8.h>

namespace phalanx::viewer {

std::string ChatEntry::text() const { return utf8::utf32to8(letters_.value_or(U"")); }

std::optional<ChatLine> ChatEntry::Type(const Input& input) {
  for (const char32_t letter : input.typed) {
    letters_->push_back(letter);
    if (text().size() > ChatLine::kMaxBytes) letters_->pop_back();
  }
  for (const int pressed : input.pressed) {
    if (pressed == key::kTab) to_team_ = !to_team_;
    if (pressed == key::kBackspace && !letters_->empty()) letters_->pop_back();
    if (pressed != key::kEnter && pressed != key::kEscape) continue;
    const ChatLine line{text(), to_team_};
    letters_.reset();
    return pressed == key::kEnter && !line.text.empty() ? std::optional(line) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace phalanx::viewer
