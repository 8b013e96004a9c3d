#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace phalanx {

// Thrown at an error in a script, and caught at the end of its line so that the next line is still
// checked.
struct ScriptError {
  std::string cause;
};

struct ScriptToken {
  enum class Kind { kEnd, kWord, kNumber, kText, kKey, kSymbol };

  Kind kind = Kind::kEnd;
  std::string text;    // For a string literal, as written but without its quotes.
  bool tight = false;  // No space comes before it.
};

// The tokens of one line, with a cursor.
class ScriptTokens {
 public:
  // Keeps the tokens before a mistake, so that a line's first word is known even then.
  explicit ScriptTokens(std::string_view line);

  // Throws the lexical error that the constructor found, if any.
  void Check() const;

  const ScriptToken& Peek(size_t ahead = 0) const;
  ScriptToken Take();
  void Rewind() { next_ = 0; }
  bool AtEnd() const { return Peek().kind == ScriptToken::Kind::kEnd; }

  // Whether a token is this symbol, or this word in any case.
  bool Sees(std::string_view text, size_t ahead = 0) const;
  bool Accept(std::string_view text);
  void Expect(std::string_view text);
  void ExpectEnd() const;
  std::string ExpectWord(std::string_view what);
  [[noreturn]] void Unexpected(std::string_view wanted) const;

  // A line that ends in a comma goes on in the next.
  bool Continues() const;
  void Append(const ScriptTokens& more);

 private:
  size_t Read(std::string_view rest, bool tight);

  std::vector<ScriptToken> tokens_;
  size_t next_ = 0;
  std::string error_;
};

struct ScriptLine {
  int number;
  ScriptTokens tokens;
};

// The lines that hold more than a comment.
std::vector<ScriptLine> SplitScript(std::string_view text);

}  // namespace phalanx
