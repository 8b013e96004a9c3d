#include "sim/script/interpreter.h"

#include "sim/core/events.h"
#include "sim/script/command.h"

namespace phalanx {
namespace {

constexpr size_t kMostValuesOfRun = 16'384;
constexpr int64_t kStepsOfFailure = 100;
// So that spawning a few large armies does not count as a runaway.
constexpr int64_t kMostStepsOfCommand = 2000;

// The bytecode interpreter: executes one run until it waits or ends. CheckScript has validated each
// operand. Stack values are checked here, so a damaged pack or snapshot can at worst stop a block.
class Interpreter {
 public:
  Interpreter(State& state, Scripts& scripts, ScriptScratch& scratch, Tick now, size_t index)
      : state_(state),
        pack_(state.pack()),
        scripts_(scripts),
        stack_(scratch.stack),
        text_(scratch.text),
        now_(now),
        index_(index),
        run_(scripts.runs[index]) {}

  // Returns the steps that it took.
  int64_t Execute() {
    const auto first = scripts_.stack.begin() + run_.first;
    stack_.assign(first, first + run_.size);
    run_.status = scripts_.runs[index_].status = RunStatus::kWaiting;
    while (going_) {
      if (run_.next >= pack_.script.code.size() || stack_.size() > kMostValuesOfRun) {
        Damaged();
        break;
      }
      const uint32_t at = run_.next++;
      const Instruction& instruction = pack_.script.code[at];
      line_ = instruction.line;
      Execute(instruction);
      // Only a loop or a call can go on for ever, and its line is the one to name.
      const bool repeats = instruction.opcode == Opcode::kCall ||
                           (instruction.opcode == Opcode::kJump && run_.next <= at);
      if (++steps_ > kStepsWithoutWaiting * (repeats ? 1 : 50) && going_) StopRunaway();
    }
    if (ScriptRun& stored = scripts_.runs[index_]; stored.status != RunStatus::kOver) {
      run_.first = scripts_.stack.rows();
      run_.size = static_cast<uint32_t>(stack_.size());
      run_.generation = 0;
      scripts_.stack.insert(scripts_.stack.end(), stack_.begin(), stack_.end());
      stored = run_;
    }
    return steps_;
  }

 private:
  void Execute(const Instruction& instruction) {
    const auto operand = static_cast<uint32_t>(instruction.operand);
    switch (instruction.opcode) {
      case Opcode::kPush:
        return Push(scripts_.Constant(pack_, instruction.type, instruction.operand));
      case Opcode::kLoad:
        if (HasVariable(operand)) Push(stack_[run_.base + operand]);
        return;
      case Opcode::kStore:
        if (const ScriptValue value = Pop(); HasVariable(operand))
          stack_[run_.base + operand] = value;
        return;
      case Opcode::kLoadGlobal:
        return Push(scripts_.variables[operand]);
      case Opcode::kStoreGlobal:
        scripts_.variables[operand] = Pop();
        return;
      case Opcode::kDrop:
        Pop();
        return;
      case Opcode::kJump:
        run_.next = operand;
        return;
      case Opcode::kJumpUnless:
        if (Pop().bits == 0) run_.next = operand;
        return;
      case Opcode::kAnd:
      case Opcode::kOr:
        if (const ScriptValue left = Pop();
            (left.bits != 0) == (instruction.opcode == Opcode::kOr)) {
          Push(left);
          run_.next = operand;
        }
        return;
      case Opcode::kNot:
        return Push(ScriptValue::Of(Pop().bits == 0));
      case Opcode::kEqual:
        return Push(ScriptValue::Of(PopEqual()));
      case Opcode::kJoin:
      case Opcode::kPhrase:
        return Format(operand, instruction.opcode == Opcode::kPhrase);
      case Opcode::kCommand:
        return InvokeCommand(scripts_.Import(operand),
                             static_cast<size_t>(instruction.operand >> 32));
      case Opcode::kLua:
        run_.status = RunStatus::kInLua;
        run_.lua_call = ++scripts_.counters[0].lua_calls;
        going_ = false;
        return;
      case Opcode::kCall:
        return Call(pack_.script.blocks[operand]);
      case Opcode::kStart:
        return Start(Ref<ScriptBlock>::At(operand));
      case Opcode::kReturn:
        return Return(operand);
      default:
        return Operate(instruction.opcode);
    }
  }

  void Push(ScriptValue value) { stack_.push_back(value); }

  ScriptValue Pop() {
    if (!Holds(1)) return {};
    const ScriptValue top = stack_.back();
    stack_.pop_back();
    return top;
  }

  int64_t PopNumber() {
    const ScriptValue value = Pop();
    return value.type == ScriptType::kNumber ? value.bits : 0;
  }

  bool PopEqual() {
    const ScriptValue a = Pop();
    const ScriptValue b = Pop();
    if (a.has_text() && b.has_text()) return scripts_.TextOf(a) == scripts_.TextOf(b);
    return a.bits == b.bits;
  }

  bool Holds(uint64_t values) {
    if (stack_.size() < values) Damaged();
    return stack_.size() >= values;
  }
  bool HasVariable(uint32_t variable) { return Holds(uint64_t{run_.base} + variable + 1); }

  void Operate(Opcode opcode) {
    const int64_t right = PopNumber();
    const int64_t left = PopNumber();
    if (opcode == Opcode::kLess) return Push(ScriptValue::Of(left < right));
    if (opcode == Opcode::kGreater) return Push(ScriptValue::Of(left > right));
    if (opcode == Opcode::kPoint) {
      if (std::max(std::abs(left), std::abs(right)) > INT32_MAX)
        return Stop("a point is far outside the map");
      return Push(ScriptValue::Pair(ScriptType::kPoint, left, right));
    }
    const std::optional<int64_t> result = Calculate(opcode, left, right);
    if (!result) return Stop(right == 0 ? "division by zero" : "a number passes 1,000,000,000");
    Push({*result, ScriptType::kNumber});
  }

  // Formats text. The result is never scanned for placeholders again, so a value cannot inject any.
  void Format(uint32_t count, bool phrase) {
    if (!Holds(count)) return;
    text_.clear();
    for (const ScriptValue value : std::span(stack_).last(count)) {
      const std::string spelt = value.has_text() ? std::string() : Spell(pack_, value);
      const std::string_view words = value.has_text() ? scripts_.TextOf(value) : spelt;
      if (phrase) {
        AppendEncoded({.type = ScriptType::kText}, words, text_);
      } else {
        text_ += words;
      }
    }
    if (text_.size() > kLongestScriptText)
      return Stop("a text passes the limit of " + std::to_string(kLongestScriptText) + " bytes");
    steps_ += 4 * int64_t{count} + std::ssize(text_) / 16;
    stack_.resize(stack_.size() - count);
    Push(scripts_.Keep(text_, phrase ? ScriptType::kPhrase : ScriptType::kText));
  }

  // Parameters that are newer than the pack are optional, and are not given.
  void InvokeCommand(const ScriptCommand& command, size_t given) {
    if (!Holds(given)) return;
    const size_t count = command.parameters.size();
    stack_.resize(stack_.size() - given + count);
    ScriptCall call(state_, std::span(stack_).last(count), run_.block, line_);
    call.Invoke(command);
    steps_ += 4 + std::min(call.steps, kMostStepsOfCommand);
    if (call.failure) return Stop(*call.failure);
    stack_.resize(stack_.size() - count);
    if (command.result != ScriptType::kNothing) Push(call.result);
    run_.due = now_ + call.wait;
    // The command may have cancelled this very block.
    going_ = call.wait == 0 && scripts_.runs[index_].status != RunStatus::kOver;
  }

  void Call(const ScriptBlock& block) {
    if (run_.depth >= kDeepestCall) return TooDeep("call");
    if (!Holds(block.parameters)) return;
    const auto base = static_cast<uint32_t>(stack_.size() - block.parameters);
    stack_.resize(base + block.variables);
    Push(ScriptValue::Pair(ScriptType::kPoint, run_.base, run_.next));
    run_.base = base;
    run_.next = block.entry;
    ++run_.depth;
  }

  void Return(uint32_t variables) {
    if (run_.depth == 0) return End();
    if (!HasVariable(variables)) return;
    const ScriptValue way_back = stack_[run_.base + variables];
    stack_.resize(run_.base);
    run_.base = way_back.high();
    run_.next = way_back.low();
    --run_.depth;
  }

  void Start(Ref<ScriptBlock> block) {
    const uint32_t count = pack_.script.blocks[block].parameters;
    if (run_.generation >= kDeepestCall) return TooDeep("start");
    if (!Holds(count)) return;
    if (scripts_.running[block.index] >= kMostStartedRuns ||
        !scripts_.Start(pack_, block, std::span(stack_).last(count),
                        static_cast<uint8_t>(run_.generation + 1))) {
      return Stop("the block that it starts is running too many times at once; the limit is " +
                  std::to_string(kMostStartedRuns));
    }
    stack_.resize(stack_.size() - count);
    steps_ += 10;
  }

  void TooDeep(const std::string& verb) {
    Stop("blocks " + verb + " each other more than " + std::to_string(kDeepestCall) +
         " deep; is the recursion endless?");
  }

  // Stops a runaway block. Its runs that have not begun end too: a trigger may have queued
  // thousands.
  void StopRunaway() {
    Stop("it took more than " + std::to_string(kStepsWithoutWaiting) +
         " steps without a wait; is the loop endless?");
    for (ScriptRun& other : scripts_.runs) {
      if (other.block == run_.block && other.status == RunStatus::kNew) scripts_.End(other);
    }
  }

  void Damaged() { Stop("its code or its state is damaged"); }

  void Stop(std::string cause) {
    if (!going_) return;
    state_.Get<Events<ScriptReport>>().Post(
        {ScriptReport::Kind::kStopped, run_.block, line_, std::move(cause)});
    steps_ += kStepsOfFailure;
    End();
  }

  void End() {
    scripts_.End(scripts_.runs[index_]);
    going_ = false;
  }

  State& state_;
  const Pack& pack_;
  Scripts& scripts_;
  std::vector<ScriptValue>& stack_;
  std::string& text_;
  Tick now_;
  size_t index_;
  ScriptRun run_;  // A copy, as the column moves when a block is started.
  uint32_t line_ = 0;
  int64_t steps_ = 0;
  bool going_ = true;
};

}  // namespace

void RunDueBlocks(State& state) {
  Scripts& scripts = state.Get<Scripts>();
  ScriptScratch& scratch = state.Get<ScriptScratch>();
  const Tick now = state.clock().now;
  scratch.steps_of_block.assign(scripts.running.size(), 0);
  int64_t steps = 0;
  for (size_t index = 0; index < scripts.runs.size() && steps < kStepsPerTick; ++index) {
    const ScriptRun& run = scripts.runs[index];
    int64_t& steps_of_block = scratch.steps_of_block[run.block.index];
    if (run.status > RunStatus::kWaiting || run.due > now || steps_of_block >= kStepsOfBlockPerTick)
      continue;
    const int64_t taken = Interpreter(state, scripts, scratch, now, index).Execute();
    steps += taken;
    steps_of_block += taken;
  }
  scripts.Sweep();
}

}  // namespace phalanx
