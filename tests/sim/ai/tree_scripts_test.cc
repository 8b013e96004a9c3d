// BehaviorTree.CPP's scripts. The expectations follow its TreeNode::executeTick, PreconditionNode
// and ScriptParser, of release 4.10.

#include "bake/scenario/bake.h"
#include "program/installation.h"
#include "sim/core/pack_check.h"
#include "state/validate.h"
#include "tests/io/scratch_folder.h"
#include "tests/sim/ai/tree_runner.h"

namespace phalanx {
namespace {

using ::testing::HasSubstr;

std::string Runs(const std::string& code) { return "<Script code=\"" + code + "\"/>"; }
std::string Holds(const std::string& code) { return "<ScriptCondition code=\"" + code + "\"/>"; }

TEST(TreeScripts, ExpressionsHaveTheValuesOfArithmetic) {
  // Each has a script, an expression, its value, and a value that it would have if read wrongly.
  const std::array<std::string, 4> cases[] = {
      {"a := 2", "1 + a * 3 - 4", "3", "5"},
      {"a := 10", "a - 3 - 2", "5", "9"},
      {"a := 7 / 2", "a", "3.5", "3"},
      {"a := 7; a /= 2; a *= -4; a += 1; a -= 2;", "a", "-15", "-13"},
      {"a := 100000; b := a * 20", "b % 7", "2", "0"},
      {"a := 2000000000", "a * a", "2147483647", "0"},
      {"a := 0", "5 / a + 5 % a", "0", "5"},
      {"a := b := 0x10", "a + b + 1e2 + 25e-2", "132.25", "132"},
      {"a := 5", "(1 < a < 3)", "false", "true"},
      {"a := 2", "(1 < a <= 2 != 3)", "true", "false"},
      {"a := 2", "(true || false &amp;&amp; a == 3)", "true", "false"},
      {"a := 2", "(not a == 3 and !0 or false)", "true", "false"},
      {"a := 2", "(!a == 3)", "false", "true"},
      {"a := 0; b := a ? 1 : a > -1 ? 2 : 3", "b", "2", "3"},
      {"s := 'red'; t := s != 'red' ? 'green' : 'blue'", "t", "'blue'", "'green'"},
      {"who := none; who = self", "who", "self", "target"},
      {"p := '3;-4'; q := p", "q", "'3;-4'", "'3;4'"},
  };
  for (const auto& [script, expression, right, wrong] : cases) {
    for (const std::string& value : {right, wrong}) {
      TreeRunner thinker(Runs(script) + Holds((expression + " == ").append(value)));
      EXPECT_EQ(thinker.Think(), value == right ? 'S' : 'F') << script << ": " << expression;
    }
  }
}

TEST(TreeScripts, ShareTheirVariablesWithPortsAndSubtrees) {
  // `msec` is an int, so it drops the fraction.
  EXPECT_EQ(TreeRunner(Runs("t := 401 / 2") + "<Sleep msec='{t}'/>").Follow(". . ."), ":R :R :S");
  EXPECT_EQ(TreeRunner("<SetBlackboard output_key='x' value='3'/>" + Runs("x = x / 2") +
                       "<CompareBlackboard variable='{x}' is='equal_to' value='1.5'/>")
                .Think(),
            'S');
  EXPECT_EQ(TreeRunner("<SubTree ID='twice' in='1.25' out='{y}'/>" + Holds("y == 2.5"),
                       TreeOf("twice", Runs("out := in * 2")))
                .Think(),
            'S');
  // Both agents add, and the sum shows on the next tick.
  TreeRunner pair(Runs("@n += 2") + Holds("global.n == 4"), "", ArmyOf("red", "thinker", 1, 5, 5));
  EXPECT_EQ(pair.Follow(". . ."), ":F :S :F");
}

// On the tree's nth evaluation, `n` is n.
struct GuardCase {
  const char* nodes;
  const char* plan;
  const char* expected;
};

TEST(TreeScripts, ConditionsAreTriedAsANodeStartsAndOnlyWhileAsItRuns) {
  const GuardCase cases[] = {
      {"<A _skipIf='n != 2'/>", "RRS", ":K A:R a:R a:S :K"},
      {"<A _failureIf='n != 2'/>", "RS", ":F A:R a:S :F"},
      {"<A _successIf='n != 2'/>", "RF", ":S A:R a:F :S"},
      {"<A _successIf='n != 4' _skipIf='n &lt; 4' _failureIf='n == 1' _while='n > 2'/>", "F",
       ":F :S :S A:F"},
      {"<A _while='n % 3 != 1'/>", "R", ":K A:R a:R :K A:R"},
      {"<A _skipIf='n == 3'/>", "R", "A:R a:R halt :K A:R"},
      {"<A _skipIf=''/>", "S", "A:S"},
      {"<SubTree ID='a' _skipIf='n == 1'/>", "S", ":K A:S"},
      {"<Precondition if='n == 2'><A/></Precondition>", "RRS", ":F A:R a:R a:S :F"},
      {"<Precondition if='n > 2' else='RUNNING'><A/></Precondition>", "F", ":R :R A:F"},
      {"<Precondition if='false' else='SKIPPED'><A/></Precondition>", "F", ":K"},
  };
  for (const auto& [nodes, plan, expected] : cases) {
    TreeRunner thinker(Runs("n += 1") + nodes, TreeOf("a", "<A/>"));
    plans['A'] = plan;
    EXPECT_EQ(thinker.Follow(expected), expected) << nodes;
  }
}

TEST(TreeScripts, PostScriptsRunOnceForEachEndAndEachHalt) {
  // Each script appends a digit to `log`, and B runs on the evaluation after that is as expected.
  const std::string scripts =
      " _onSuccess='log = log * 10 + 1' _onFailure='log = log * 10 + 2' _post='log = log * 10 + 3' "
      "_onHalted='log = log * 10 + 4'/>";
  struct Case {
    const char *before, *after, *plan, *steps, *log;
  };
  const Case cases[] = {
      {"<A", "", "RSKF", ". . . .", "1323"},
      {"<A _failureIf='true'", "", "S", ".", "23"},
      {"<A", "", "R", ". . halt halt", "4"},
      {"<A", "", "SR", ". halt . halt", "134"},
      {"<A _while='n != 2'", "", "R", ". .", "4"},
      {"<Parallel success_count='1'><A", "<AlwaysSuccess/></Parallel>", "R", ". .", "44"},
      {"<Timeout msec='200'><A", "</Timeout>", "R", ". . .", "4"},
      {"<Parallel><A _onHalted='log = log * 10 + 5'/><A", "</Parallel>", "R", ". halt", "54"},
  };
  for (const auto& [before, after, plan, steps, log] : cases) {
    std::string nodes = Runs("n += 1");
    nodes.append("<B _skipIf='log != ")
        .append(log)
        .append("'/>")
        .append(before)
        .append(scripts)
        .append(after);
    TreeRunner thinker(nodes);
    plans.insert({{'A', plan}, {'B', "F"}});
    EXPECT_THAT(thinker.Follow(steps), testing::Not(HasSubstr("B"))) << before << steps;
    EXPECT_EQ(thinker.Follow("."), "B:F") << before << steps;
  }
}

TEST(TreeScripts, MistakesNameTheLineAndTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {Runs("a := "), "code: it ends where a value should come"},
      {Runs(""), "code: it ends where a value should come"},
      {Runs("a := 1 | 2"), "code: a value should come at '| 2'; there are no bitwise operators"},
      {Runs("a := 'x' .. 'y'"), "code: a value should come at '.. 'y''; strings cannot be joined"},
      {Runs("{a} := 1"),
       "code: a value should come at '{a} := 1'; a script names a variable with no braces"},
      {Runs("a := 3000000000"), "code: '3000000000' is not a number up to"},
      {Runs("a := " + std::string(5000, '(')), "code: it is nested past the limit of 64"},
      {Runs("self := target"), "the script changes 'self', which is a constant here"},
      {Runs("a := target + 1"), "the script uses 'target' as a number, and its type is agent"},
      {Runs("a := 'x'; b := a == target"),
       "the script mixes 'a', of type string, with 'target', of type agent"},
      {"<March _while='(1'/>", "_while: it ends where ')' should come"},
      {"<Precondition if='1'/>", "Precondition has 0 children, and takes 1"},
      {"<Script/>", "Script needs the attribute 'code'"},
      {"<ScriptTerm/>", "there is no node 'ScriptTerm'"}};
  for (const auto& [nodes, cause] : cases)
    EXPECT_THAT(ErrorsOf(ModOf(TreeOf("main", "\n" + nodes))),
                HasSubstr(std::string("t.xml:3: ") + cause));
  std::string sum = "a := 1";
  for (int i = 0; i < 70; ++i) sum += " + 1";
  EXPECT_THAT(ErrorsOf(ModOf(TreeOf("main", Runs(sum)))),
              HasSubstr("with its subtrees and scripts, the tree 'main' is past the limit"));
}

TEST(TreeScripts, NeedRulesTwoAndWarnOfAVariableThatNothingSets) {
  const ScratchFolder folder;
  folder.Write(
      "mod/trees/t.xml",
      ModOf(TreeOf("main", "<Sequence>" + Runs("count := 1") +
                               "<SubTree ID='nap' limit='1' _skipIf='cuont > 0'/></Sequence>") +
            TreeOf("nap", Holds("limit > 0")))
          .begin()
          ->second);
  const std::string path = folder.Write(
      "s.toml", "content = ['mod']\nmap.size = [20, 20]" + ArmyOf("red", "archer", 1, 5, 5));
  std::vector<std::string> warnings;
  BakeOptions options{.standard_content = *FindStandardContent(), .rules = 2};
  options.listener.on_warning = [&](const std::string& warning) { warnings.push_back(warning); };
  ASSERT_TRUE(BakeScenario(path, options, TestRegistry()).ok());
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("reads 'cuont', which nothing sets")));
  options.rules = 1;
  EXPECT_THAT(Message(BakeScenario(path, options, TestRegistry()).status()),
              testing::AllOf(HasSubstr("'Script' needs `rules = 2`"),
                             HasSubstr("'_skipIf' needs `rules = 2`")));
}

TEST(TreeScripts, AForgedPackWithAScriptOutOfShapeIsRefused) {
  const Pack sound = Bake(kStage + ArmyOf("red", "thinker", 1, 5, 5),
                          ModOf(TreeOf("main", "<March _onHalted='a := 1'/>")));
  const TreeNode* nodes =
      sound.tree_nodes[sound.trees[sound.Find(sound.trees, "main")].nodes].data();
  // The root's link, the guard's scripts and link, and the operators of the two terms.
  for (const auto& [node, port] : {std::pair(0, 0), {1, 0}, {1, 1}, {3, 0}, {4, 0}}) {
    Pack forged = sound;
    forged.tree_ports[nodes[node].ports.first + port].constant += 7;
    EXPECT_THAT(CheckPack(forged, TestRegistry()), testing::Not(testing::IsEmpty()))
        << node << port;
  }
}

}  // namespace
}  // namespace phalanx
