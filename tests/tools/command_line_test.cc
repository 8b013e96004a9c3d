// What all subcommands share (errors, exit codes, help and outputs), and those with no battle.

#include "host/ticket.h"
#include "launch/keys.h"
#include "replay/signature.h"
#include "tests/tools/tool_fixture.h"
#include "text/encoding.h"

namespace phalanx {
namespace {

TEST_F(Tool, BadInputGetsOneClearLineAndExitCodeTwo) {
  WriteWith("key.toml", "facing", "facign");
  WriteWith("unit.toml", "spearman", "spearmen");
  WriteWith("count.toml", "count = 9", "count = 2000001");
  EXPECT_EQ(Failure("run gone.toml"), "2 phalanx: gone.toml: there is no such file");
  EXPECT_EQ(Failure("replay verify gone.phr"), "2 phalanx: gone.phr: there is no such file");
  EXPECT_EQ(Failure("run key.toml"),
            "2 phalanx: key.toml:19: there is no key 'facign'; did you mean 'facing'?");
  EXPECT_EQ(
      Failure("run unit.toml"),
      "2 phalanx: unit.toml:16: unit 'spearmen' is not one of the units; did you mean 'spearman'?");
  EXPECT_EQ(Failure("run count.toml"),
            "2 phalanx: count.toml:17: count '2000001' must be from 1 to the limit of 2000000");
  EXPECT_THAT(Failure("run field --agents 2000001"),
              AllOf(StartsWith("2 "), HasSubstr("limit of 2000000")));
  EXPECT_THAT(Failure("run skirmsh"),
              AllOf(StartsWith("2 "), HasSubstr("did you mean 'skirmish'?")));
  EXPECT_EQ(Failure("replay verfy x"),
            "2 phalanx: there is no command 'verfy'; did you mean 'verify'?");
  EXPECT_EQ(Failure("run s.toml --sead 3"),
            "2 phalanx: there is no option '--sead'; did you mean '--seed'?");
  EXPECT_EQ(Failure("replay verify s.toml"), "2 phalanx: s.toml: is not a Phalanx replay");
  EXPECT_THAT(Failure("run s.toml --expect-winner rde"), HasSubstr("did you mean 'red'?"));
  EXPECT_THAT(Failure(""), StartsWith("2 phalanx: 'phalanx' needs a command"));
}

TEST_F(Tool, AFailedWriteIsExitCodeThree) {
  EXPECT_THAT(Failure("run s.toml --record no/such/r.phr"),
              StartsWith("3 phalanx: no/such/r.phr: cannot write"));
  EXPECT_THAT(Failure("run s.toml --ticks 5 --record /dev/full"),
              StartsWith("3 phalanx: /dev/full: cannot write"));
  EXPECT_THAT(Failure("run s.toml --ticks 5 >/dev/full"), StartsWith("3 "));
}

TEST_F(Tool, NoOutputReplacesAFileWithoutForceNorAnInputWithIt) {
  folder_.Write("kept", "mine");
  for (const char* command :
       {"run s.toml --record kept", "run s.toml --state kept", "batch s.toml --csv kept"}) {
    EXPECT_EQ(Failure(command), "2 phalanx: kept: exists already; --force replaces it");
  }
  EXPECT_EQ(Failure("content build s.toml -o kept"),
            "2 phalanx: kept: is a file, and a build is a folder");
  EXPECT_THAT(Failure("run s.toml --record ./s.toml --force"), HasSubstr("named twice"));
  EXPECT_EQ(Phalanx("run gone.toml --record kept --force").code, 2);
  EXPECT_EQ(folder_.Read("kept"), "mine");
  EXPECT_EQ(Phalanx("run s.toml --ticks 1 --state kept --force").code, 0);
  EXPECT_THAT(folder_.Read("kept"), StartsWith("id,team,unit,x,y,z,yaw,health,anim_state"));
}

TEST_F(Tool, EverySubcommandHasHelpWithExamples) {
  for (const std::string command :
       {"", "run", "batch", "bench", "selftest", "replay", "replay verify", "replay info",
        "replay state", "replay commands", "replay diff", "replay report", "replay strip",
        "replay index", "content init", "content check", "content build", "keygen", "token"}) {
    const Result result = Phalanx(command + " --help");
    EXPECT_EQ(result.code, 0);
    EXPECT_THAT(result.out, AllOf(HasSubstr("Usage: phalanx " + command),
                                  HasSubstr("Examples:\n  phalanx " + command)));
  }
}

TEST_F(Tool, CommandsThatOnlyWriteFilesNameThemInJson) {
  EXPECT_EQ(Phalanx("keygen k --json")["public_file"], "\"k.pub\"");
  EXPECT_THAT(Phalanx("content init mod --json")["files"], HasSubstr("\"mod/units.csv\""));
  ASSERT_EQ(Phalanx("run s.toml --ticks 30 --record a.phr").code, 0);
  EXPECT_EQ(Phalanx("replay report a.phr --json")["file"], "\"a.html\"");
}

TEST_F(Tool, TheStarterModAndTheStandardScenariosAreSound) {
  ASSERT_EQ(Phalanx("content init mod").code, 0);
  EXPECT_EQ(Phalanx("content init mod").code, 2);
  EXPECT_EQ(Phalanx("run mod/scenarios/duel.toml --json")["ending"], "\"last_team\"");
  for (const std::string path : {"mod", "skirmish", "field", "melee", "siege"})
    EXPECT_EQ(Phalanx("content check " + path).err, "");
  folder_.Write("mod/effects.csv", "id,damage\nheavy_blow,much\n");
  EXPECT_THAT(Phalanx("content check mod --json")["errors"],
              StartsWith(R"(["mod/effects.csv:2: damage 'much' is not a number")"));
}

TEST_F(Tool, ATokenOpensWithTheGeneratedKeyAndCarriesItsRole) {
  ASSERT_EQ(Phalanx("keygen k").code, 0);
  EXPECT_EQ(Phalanx("keygen k").code, 2);
  const ServerKeys keys = ReadKeyFile(folder_.Path("k")).value();
  EXPECT_EQ(folder_.Read("k.pub"), ToHex(PublicKeyOf(keys.signing)) + "\n");
  EXPECT_THAT(Failure("token --key-file k"), HasSubstr("give one of"));

  const std::string text = Phalanx("token --key-file k --slot 3 --name Ada --player 9").out;
  const auto token = ReadConnectToken(FromBase64(text.substr(0, text.size() - 1)).value());
  EXPECT_EQ(ReadTicket(OpenToken(token.value().sealed, keys.token).value().user_data),
            (Ticket{.player = 9, .slot = 3, .name = "Ada"}));
}

}  // namespace
}  // namespace phalanx
