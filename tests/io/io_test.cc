#include <gmock/gmock.h>

#include "io/file.h"
#include "io/spelling.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(File, AMissingInputIsBadInputAndNamed) {
  const absl::Status status = ReadFile("no/such.toml", 100).status();
  EXPECT_EQ(ExitCode(status), 2);
  EXPECT_EQ(Message(status), "no/such.toml: there is no such file");
}

TEST(File, TheSizeLimitIsInclusiveAndAlsoStopsAnEndlessDevice) {
  const ScratchFolder folder;
  const std::string path = folder.Write("a", "abc");
  EXPECT_THAT(*ReadFile(path, 3), ElementsAre('a', 'b', 'c'));
  EXPECT_THAT(Message(ReadFile(path, 2).status()), HasSubstr("limit of 2 bytes"));
  EXPECT_THAT(Message(ReadFile("/dev/zero", 1 << 20).status()), HasSubstr("limit of 1 MiB"));
}

TEST(File, AnOutputIsReplacedOnlyOnRequestAndLeavesNothingBeside) {
  const ScratchFolder folder;
  const std::string path = folder.Write("out", "old");
  const absl::Status refused = WriteFile(path, AsBytes("new"), IfExists::kRefuse);
  EXPECT_EQ(ExitCode(refused), 2);
  EXPECT_THAT(Message(refused), HasSubstr("--force"));
  EXPECT_FALSE(File::Create(path, IfExists::kRefuse).ok());
  EXPECT_EQ(folder.Read("out"), "old");

  EXPECT_TRUE(WriteFile(path, AsBytes("new"), IfExists::kReplace).ok());
  EXPECT_EQ(folder.Read("out"), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(File, AFullDiskIsAnIoFailure) {
  EXPECT_EQ(ExitCode(WriteFile("/dev/full", AsBytes("x"), IfExists::kRefuse)), 3);
}

TEST(File, ASecondWriterIsRefusedBeforeItTruncates) {
  const ScratchFolder folder;
  const absl::StatusOr<File> first = File::Create(folder.Path("log"), IfExists::kRefuse);
  ASSERT_TRUE(first->Append(AsBytes("kept")).ok());
  EXPECT_THAT(Message(File::Create(folder.Path("log"), IfExists::kReplace).status()),
              HasSubstr("another process"));
  EXPECT_EQ(folder.Read("log"), "kept");
}

TEST(File, AppendingDropsTheTailBeyondWhatIsKept) {
  const ScratchFolder folder;
  ASSERT_TRUE(File::OpenToAppend(folder.Write("log", "wholetorn"), 5)->Append(AsBytes("!")).ok());
  EXPECT_EQ(folder.Read("log"), "whole!");
}

TEST(Spelling, SuggestsTheNearestNameOrListsAFew) {
  const std::vector<std::string> units = {"archer", "mage", "swordsman"};
  EXPECT_EQ(Suggest("acrher", units), "; did you mean 'archer'?");
  EXPECT_EQ(Suggest("SwordMan", units), "; did you mean 'swordsman'?");
  EXPECT_EQ(Suggest("dragon", units), "; the choices are archer, mage, swordsman");
}

TEST(Spelling, QuotedTextCannotControlATerminalOrSplitACharacter) {
  EXPECT_EQ(Quote("a\033[2J\n"), "'a?[2J?'");
  EXPECT_EQ(Quote(std::string(59, 'a') + "弓手"), "'" + std::string(59, 'a') + "...'");
}

}  // namespace
}  // namespace phalanx
