#include "bake/scripts/tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "bake/read/text.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

using TokenKind = ScriptToken::Kind;

// Word processors curl quotes, and a Chinese keyboard gives wide punctuation.
constexpr auto kQuotes = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}});
constexpr auto kOtherSpellings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"，", ","}, {"（", "("}, {"）", ")"}, {"：", ":"}, {"−", "-"}, {"&&", "and"}, {"||", "or"}});
constexpr auto kSymbols =
    std::to_array<std::string_view>({"==", "!=", "<=", ">=", "+=", "-=", "->", "(", ")", ",", ":",
                                     "=", "<", ">", "+", "-", "*", "/", "%"});

bool IsScriptDigit(char c) { return c >= '0' && c <= '9'; }

size_t LengthOfWord(std::string_view text, bool dots) {
  size_t length = 0;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const auto starts = [&](const auto& pair) {
      return text.substr(length).starts_with(pair.first);
    };
    const bool wide = static_cast<uint8_t>(c) >= 0x80 && std::ranges::none_of(kQuotes, starts) &&
                      std::ranges::none_of(kOtherSpellings, starts);
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (!wide && !letter && !IsScriptDigit(c) && c != '_' && !(dots && c == '.')) break;
  }
  return length;
}

}  // namespace

ScriptTokens::ScriptTokens(std::string_view line) {
  line = Trim(line);
  for (bool tight = false; !line.empty() && line[0] != '#' && !line.starts_with("//");) {
    const size_t length = Read(line, tight);
    if (length == 0) return;
    line.remove_prefix(length);
    const size_t before = line.size();
    line = Trim(line);
    tight = line.size() == before;
  }
}

// Reads one token. Returns the number of bytes consumed, or zero on an error.
size_t ScriptTokens::Read(std::string_view rest, bool tight) {
  const auto add = [&](TokenKind kind, std::string_view text, size_t length) {
    tokens_.push_back({kind, std::string(text), tight});
    return length;
  };
  for (const auto& [open, close] : kQuotes) {
    if (!rest.starts_with(open)) continue;
    for (size_t i = open.size(); i < rest.size(); i += rest[i] == '\\' ? 2 : 1) {
      if (rest.substr(i).starts_with(close))
        return add(TokenKind::kText, rest.substr(open.size(), i - open.size()), i + close.size());
    }
    error_ = fmt::format("the text has no closing {}", close);
    return 0;
  }
  for (const auto& [written, meant] : kOtherSpellings) {
    if (rest.starts_with(written)) return add(TokenKind::kSymbol, meant, written.size());
  }
  for (const std::string_view symbol : kSymbols) {
    if (rest.starts_with(symbol)) return add(TokenKind::kSymbol, symbol, symbol.size());
  }
  if (const size_t length = LengthOfWord(rest.substr(1), true); rest[0] == '@' && length > 0)
    return add(TokenKind::kKey, rest.substr(1, length), length + 1);
  const bool number = IsScriptDigit(rest[0]) || rest[0] == '.';
  if (const size_t length = LengthOfWord(rest, number); length > 0)
    return add(number ? TokenKind::kNumber : TokenKind::kWord, rest.substr(0, length), length);
  const char* advice = rest[0] == '[' ? "; a point is written (10, 20)"
                       : rest[0] == '{'
                           ? "; a block is closed by `end`, and {{name}} goes in quotes"
                       : rest[0] == '!' ? "; write `not`"
                                        : "";
  error_ = fmt::format("{} has no meaning here{}", Quote(rest.substr(0, 1)), advice);
  return 0;
}

void ScriptTokens::Check() const {
  if (!error_.empty()) throw ScriptError{error_};
}

const ScriptToken& ScriptTokens::Peek(size_t ahead) const {
  static const ScriptToken end;
  return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead] : end;
}

ScriptToken ScriptTokens::Take() {
  ScriptToken token = Peek();
  ++next_;
  return token;
}

bool ScriptTokens::Sees(std::string_view text, size_t ahead) const {
  const ScriptToken& token = Peek(ahead);
  if (token.kind == TokenKind::kSymbol) return token.text == text;
  return token.kind == TokenKind::kWord && token.text.size() == text.size() &&
         FoldName(token.text) == text;
}

bool ScriptTokens::Accept(std::string_view text) {
  if (!Sees(text)) return false;
  ++next_;
  return true;
}

void ScriptTokens::Expect(std::string_view text) {
  if (!Accept(text)) Unexpected(Quote(text));
}

void ScriptTokens::ExpectEnd() const {
  if (!AtEnd()) Unexpected("the end of the line");
}

std::string ScriptTokens::ExpectWord(std::string_view what) {
  if (Peek().kind != TokenKind::kWord) Unexpected(what);
  return Take().text;
}

void ScriptTokens::Unexpected(std::string_view wanted) const {
  Check();
  if (AtEnd()) throw ScriptError{fmt::format("the line ends where {} should come", wanted)};
  throw ScriptError{fmt::format("{} should come here, not {}{}", wanted, Quote(Peek().text),
                                Sees("=") ? "; to compare, write ==" : "")};
}

bool ScriptTokens::Continues() const {
  return error_.empty() && tokens_.back().kind == TokenKind::kSymbol && tokens_.back().text == ",";
}

void ScriptTokens::Append(const ScriptTokens& more) {
  tokens_.insert(tokens_.end(), more.tokens_.begin(), more.tokens_.end());
  error_ = more.error_;
}

std::vector<ScriptLine> SplitScript(std::string_view text) {
  std::vector<ScriptLine> lines;
  int number = 0;
  for (const std::string_view line : Split(text, '\n')) {
    ++number;
    const std::string_view bare = Trim(line);
    if (bare.empty() || bare[0] == '#' || bare.starts_with("//")) continue;
    if (!lines.empty() && lines.back().tokens.Continues()) {
      lines.back().tokens.Append(ScriptTokens(bare));
    } else {
      lines.push_back({number, ScriptTokens(bare)});
    }
  }
  return lines;
}

}  // namespace phalanx
