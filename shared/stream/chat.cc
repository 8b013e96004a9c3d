#include "stream/chat.h"

#include <utf8.h>

#include "sim/content/limits.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

// U+FFFD takes three bytes, and may stand for one.
constexpr size_t kMaxPlainBytes = 3 * ChatLine::kMaxBytes;

bool DisturbsLayout(char32_t letter) {
  return letter < 0x20 || (letter >= 0x7F && letter <= 0x9F) ||
         (letter >= 0x2028 && letter <= 0x202E) || (letter >= 0x2066 && letter <= 0x2069);
}

ChatLine ChatLineOf(const auto& message) {
  ChatLine line{PlainLine(message.text()->string_view()), message.to_team()};
  if (message.is_ping())
    line.ping = {Clamp({message.x()}, 0_fx, kMaxMapSize), Clamp({message.y()}, 0_fx, kMaxMapSize)};
  return line;
}

}  // namespace

std::string PlainLine(std::string_view text) {
  std::u32string letters = utf8::utf8to32(utf8::replace_invalid(text));
  for (char32_t& letter : letters) letter = DisturbsLayout(letter) ? U' ' : letter;
  return utf8::utf32to8(letters);
}

std::vector<uint8_t> WriteSay(const ChatLine& line) {
  const Vec2 at = line.ping.value_or(Vec2{});
  return WriteMessageWith([&](flatbuffers::FlatBufferBuilder& builder) {
    return wire::CreateSay(builder, builder.CreateString(line.text), line.to_team,
                           line.ping.has_value(), at.x.raw, at.y.raw);
  });
}

std::vector<uint8_t> WriteSaid(const ChatLine& line) {
  const Vec2 at = line.ping.value_or(Vec2{});
  return WriteMessage(wire::CreateSaidDirect, line.slot, line.name.c_str(), line.text.c_str(),
                      line.to_team, line.ping.has_value(), at.x.raw, at.y.raw);
}

std::optional<ChatLine> ReadSay(const wire::Say& message) {
  if (message.text()->size() > ChatLine::kMaxBytes) return std::nullopt;
  return ChatLineOf(message);
}

std::optional<ChatLine> ReadSaid(const wire::Said& message) {
  if (std::max(message.text()->size(), message.name()->size()) > kMaxPlainBytes)
    return std::nullopt;
  ChatLine line = ChatLineOf(message);
  line.slot = message.slot();
  line.name = PlainLine(message.name()->string_view());
  return line;
}

}  // namespace phalanx
