#include "bake/trees/script_parser.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bake/read/decimal.h"
#include "bake/read/text.h"
#include "io/spelling.h"
#include "math/fixed.h"
#include "sim/content/limits.h"

namespace phalanx {
namespace {

struct TermError {
  std::string cause;
};

struct Infix {
  std::string_view spelling;
  TermOperator op;
  int precedence;
};

constexpr int kComparison = 3;
constexpr int kPrefix = 6;

// A longer spelling comes before one that it starts with.
constexpr auto kInfixes = std::to_array<Infix>({{"||", TermOperator::kOr, 1},
                                                {"or", TermOperator::kOr, 1},
                                                {"&&", TermOperator::kAnd, 2},
                                                {"and", TermOperator::kAnd, 2},
                                                {"==", TermOperator::kEqual, kComparison},
                                                {"!=", TermOperator::kUnequal, kComparison},
                                                {"<=", TermOperator::kAtMost, kComparison},
                                                {">=", TermOperator::kAtLeast, kComparison},
                                                {"<", TermOperator::kLess, kComparison},
                                                {">", TermOperator::kGreater, kComparison},
                                                {"+", TermOperator::kAdd, 4},
                                                {"-", TermOperator::kSubtract, 4},
                                                {"*", TermOperator::kMultiply, 5},
                                                {"/", TermOperator::kDivide, 5},
                                                {"%", TermOperator::kRemainder, 5}});

bool IsNameByte(char c) {
  return absl::ascii_isalnum(c) || c == '_' || static_cast<uint8_t>(c) >= 0x80;
}

bool ChangesVariables(const ParsedTerm& term) {
  return term.op == TermOperator::kStore || term.op == TermOperator::kIncrease ||
         std::ranges::any_of(term.children, ChangesVariables);
}

uint32_t CountTerms(const ParsedTerm& term) {
  uint32_t count = 1;
  for (const ParsedTerm& child : term.children) count += CountTerms(child);
  return count;
}

class TermParser {
 public:
  explicit TermParser(std::string_view code) : rest_(Trim(code)) {}

  ParsedTerm ReadScript() {
    std::vector<ParsedTerm> statements;
    do {
      statements.push_back(ReadAssignment(0));
      while (Accept(";")) {
      }
    } while (!rest_.empty());
    if (statements.size() > UINT8_MAX) throw TermError{"it is past the limit of 255 statements"};
    return statements.size() == 1 ? std::move(statements[0])
                                  : Make(TermOperator::kSequence, std::move(statements));
  }

 private:
  bool Accept(std::string_view spelling) {
    if (!rest_.starts_with(spelling)) return false;
    const std::string_view after = rest_.substr(spelling.size());
    if (IsNameByte(spelling[0]) && !after.empty() && IsNameByte(after[0])) return false;
    rest_ = Trim(after);
    return true;
  }

  [[noreturn]] void Unexpected(std::string_view wanted) const {
    if (rest_.empty()) throw TermError{fmt::format("it ends where {} should come", wanted)};
    const char* advice = "";
    if (std::string_view("&|^~").find(rest_[0]) != std::string_view::npos)
      advice = "; there are no bitwise operators";
    if (rest_.starts_with("..")) advice = "; strings cannot be joined";
    if (rest_[0] == '{') advice = "; a script names a variable with no braces";
    throw TermError{fmt::format("{} should come at {}{}", wanted, Quote(rest_), advice)};
  }

  void Expect(std::string_view spelling) {
    if (!Accept(spelling)) Unexpected(Quote(spelling));
  }

  // The count of terms also bounds the depth of a long chain such as 1 + 1 + 1.
  ParsedTerm Make(TermOperator op, std::vector<ParsedTerm> children, std::string name = {}) {
    if (++terms_ > kMostTerms)
      throw TermError{fmt::format("it is past the limit of {} operators", kMostTerms)};
    return {.op = op, .name = std::move(name), .children = std::move(children)};
  }

  // A name, or a number with its point and its exponent's sign.
  std::string_view PeekWord() const {
    size_t length = rest_.starts_with('@') ? 1 : 0;
    const bool is_number =
        !rest_.empty() && absl::ascii_isdigit(rest_[0]) && !rest_.starts_with("0x");
    for (; length < rest_.size(); ++length) {
      const char c = rest_[length];
      const bool is_sign =
          is_number && (c == '-' || c == '+') && absl::ascii_tolower(rest_[length - 1]) == 'e';
      if (!IsNameByte(c) && !is_sign && (c != '.' || rest_.substr(length).starts_with(".."))) break;
    }
    return rest_.substr(0, length);
  }

  static bool IsNumber(std::string_view word) {
    return absl::ascii_isdigit(word[0]) || word[0] == '.';
  }

  static ParsedTerm NumberOf(std::string_view word) {
    std::optional<int64_t> value;
    if (int32_t whole = 0;
        word.starts_with("0x") && absl::SimpleHexAtoi(std::string(word), &whole)) {
      value = int64_t{whole} * Fixed::kOne;
    } else if (const absl::StatusOr<Decimal> decimal = Decimal::Parse(word); decimal.ok()) {
      value = decimal->Scaled(Fixed::kOne);
    }
    if (!value || *value > int64_t{INT32_MAX} * Fixed::kOne)
      throw TermError{fmt::format("{} is not a number up to 2,147,483,647", Quote(word))};
    const bool is_whole = *value % Fixed::kOne == 0 && word.find('.') == std::string_view::npos;
    return {.literal = is_whole ? ParsedTerm::Literal::kWhole : ParsedTerm::Literal::kFraction,
            .number = *value};
  }

  ParsedTerm ReadText() {
    const size_t end = rest_.find(rest_[0], 1);
    if (end == std::string_view::npos) throw TermError{"a string has no closing quote"};
    ParsedTerm text{TermOperator::kLoad, ParsedTerm::Literal::kText,
                    std::string(rest_.substr(1, end - 1))};
    rest_ = Trim(rest_.substr(end + 1));
    return text;
  }

  ParsedTerm ReadOperand(uint32_t depth) {
    if (depth > kMaxTreeDepth)
      throw TermError{fmt::format("it is nested past the limit of {}", kMaxTreeDepth)};
    if (Accept("-")) return Make(TermOperator::kNegate, {ReadInfixes(kPrefix, depth + 1)});
    if (Accept("!")) return Make(TermOperator::kNot, {ReadInfixes(kPrefix, depth + 1)});
    if (Accept("not")) return Make(TermOperator::kNot, {ReadInfixes(kComparison, depth + 1)});
    if (Accept("true")) return {.number = Fixed::kOne};
    if (Accept("false")) return {};
    if (Accept("none")) return {TermOperator::kLoad, ParsedTerm::Literal::kNoAgent, "none"};
    if (Accept("(")) {
      ParsedTerm inner = ReadAssignment(depth + 1);
      Expect(")");
      return inner;
    }
    if (rest_.starts_with('\'') || rest_.starts_with('"')) return ReadText();
    const std::string_view word = PeekWord();
    if (word.empty() || word == "@") Unexpected("a value");
    rest_ = Trim(rest_.substr(word.size()));
    return IsNumber(word) ? NumberOf(word)
                          : ParsedTerm{.op = TermOperator::kLoad, .name = std::string(word)};
  }

  ParsedTerm ReadInfixes(int least, uint32_t depth) {
    ParsedTerm left = ReadOperand(depth);
    std::optional<ParsedTerm> compared;  // The right side of a comparison that has just been read.
    while (true) {
      const auto* infix = std::ranges::find_if(kInfixes, [&](const Infix& one) {
        return one.precedence >= least && Accept(one.spelling);
      });
      if (infix == kInfixes.end()) return left;
      ParsedTerm right = ReadInfixes(infix->precedence + 1, depth + 1);
      const bool compares = infix->precedence == kComparison;
      if (compares && compared) {  // a < b < c is a < b and b < c.
        if (ChangesVariables(*compared))
          throw TermError{"a chain of comparisons cannot hold an assignment"};
        terms_ += CountTerms(*compared);
        left = Make(TermOperator::kAnd, {std::move(left), Make(infix->op, {*compared, right})});
      } else {
        left = Make(infix->op, {std::move(left), right});
      }
      compared = compares ? std::optional(std::move(right)) : std::nullopt;
    }
  }

  ParsedTerm ReadAssignment(uint32_t depth) {
    using enum TermOperator;
    const std::string_view start = rest_;
    if (const std::string name(PeekWord());
        !name.empty() && !IsNumber(name) && depth <= kMaxTreeDepth) {
      rest_ = Trim(rest_.substr(name.size()));
      const ParsedTerm old{.op = kLoad, .name = name};
      const auto value = [&] { return ReadAssignment(depth + 1); };
      if (Accept(":=") || (!rest_.starts_with("==") && Accept("=")))
        return Make(kStore, {value()}, name);
      if (Accept("+=")) return Make(kIncrease, {value()}, name);
      if (Accept("-=")) return Make(kIncrease, {Make(kNegate, {value()})}, name);
      if (Accept("*=")) return Make(kStore, {Make(kMultiply, {old, value()})}, name);
      if (Accept("/=")) return Make(kStore, {Make(kDivide, {old, value()})}, name);
    }
    rest_ = start;
    ParsedTerm condition = ReadInfixes(1, depth);
    if (!Accept("?")) return condition;
    ParsedTerm then = ReadAssignment(depth + 1);
    Expect(":");
    return Make(kChoose, {std::move(condition), std::move(then), ReadAssignment(depth + 1)});
  }

  static constexpr uint32_t kMostTerms = 1024;

  std::string_view rest_;
  uint32_t terms_ = 0;
};

}  // namespace

absl::StatusOr<ParsedTerm> ParseTreeScript(std::string_view code) {
  try {
    return TermParser(code).ReadScript();
  } catch (const TermError& error) {
    return BadInput(error.cause);
  }
}

}  // namespace phalanx
