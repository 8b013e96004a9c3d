#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bake/scripts/expressions.h"

namespace phalanx {

// Reads what follows `var`: a name, and a type, a first value or both. The variable is added to
// the names even if the rest has a mistake.
ScriptExpression ReadVariable(ScriptSymbols& names, ScriptTokens& tokens, uint32_t slot,
                              bool global);

ScriptType ReadType(ScriptTokens& tokens);

// Compiles the lines of one block, up to its `end`. It throws ScriptError, and can go on after.
class BlockCompiler {
 public:
  // A branch or loop whose `end` has not been read yet.
  struct OpenScope {
    std::string word;
    int line = 0;
    size_t variables = 0;          // The number of variables in scope before it.
    uint32_t top = 0;              // The target of a loop's backward jump.
    std::optional<uint32_t> skip;  // The jump past the current branch.
    std::vector<uint32_t> exits;   // Jumps to its end.
    std::optional<uint32_t> counter;

    bool loops() const { return word == "while" || word == "repeat" || word == "for"; }
  };

  BlockCompiler(ScriptSymbols& names, Ref<ScriptBlock> block,
                const std::vector<ScriptParameter>& parameters, std::string word, int line);

  void Compile(ScriptLine& line);
  // Ends the block. Returns the innermost branch or loop that lacks its `end`, if any.
  std::optional<OpenScope> Finish();
  bool finished() const { return open_.empty(); }

 private:
  uint32_t here() const { return code_.rows(); }
  uint32_t Emit(Opcode opcode, int64_t operand = 0);
  void Emit(const ScriptExpression& expression);
  uint32_t NewSlot();
  void Open(std::string word);
  uint32_t JumpUnless(ScriptTokens& tokens, std::string_view word);

  void Statement(ScriptTokens& tokens);
  void Else(ScriptTokens& tokens, bool has_condition);
  void Count(ScriptTokens& tokens, bool named);
  void Break();
  void Close();
  void WaitUntil(ScriptTokens& tokens);
  void Assign(ScriptTokens& tokens);
  void Call(ScriptTokens& tokens, bool only_blocks, bool starts);

  ScriptSymbols& names_;
  Column<Instruction>& code_;
  Ref<ScriptBlock> block_;
  std::vector<OpenScope> open_;
  std::vector<uint32_t> returns_;
  uint32_t slots_ = 0;
  int line_;
};

}  // namespace phalanx
