#include <gmock/gmock.h>

#include "program/command_line.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {
namespace {

using namespace std::string_literals;

// A program like the server, run with only a --config file.
class ConfigFile : public testing::Test {
 protected:
  // Gives the error message, if any.
  std::string Read(const std::string& contents) {
    CommandLine line("demo", "");
    line.Number({"--max-rate", "N"}, max_rate, 0, 1'000'000, "");
    line.Number({"--seconds", "N"}, seconds, 0, 60, "");
    line.Text({"--record", "FILE"}, record, "");
    line.Texts({"--set", "KEY=VALUE"}, overrides, "");
    line.Flag("--open", open, "");
    line.AlsoFromEnvironment();
    line.Text({"--rules", "N"}, rules, "");
    line.Does([] { return absl::OkStatus(); });
    const ScratchFolder folder;
    const std::string path = folder.Write("c.toml", contents);
    const std::vector<const char*> arguments = {"demo", "--config", path.c_str()};
    testing::internal::CaptureStderr();
    line.Run(static_cast<int>(arguments.size()), arguments.data());
    return testing::internal::GetCapturedStderr();
  }

  int max_rate = 0;
  double seconds = 0;
  std::string record;
  std::vector<std::string> overrides;
  bool open = false;
  std::string rules;
};

TEST_F(ConfigFile, ReadsTomlsNumbersStringsAndLists) {
  EXPECT_EQ(Read("max_rate = 12_500 # a comment\nSeconds = 2.5\nopen = true\n"
                 "record = \"final #3, \\\"b\\\".phr\"\n"
                 "set = [\n  'army.1.at=5,6', # first\n  \"fog=true\",\n]\n"),
            "");
  EXPECT_EQ(max_rate, 12500);
  EXPECT_EQ(seconds, 2.5);
  EXPECT_TRUE(open);
  EXPECT_EQ(record, "final #3, \"b\".phr");
  EXPECT_THAT(overrides, testing::ElementsAre("army.1.at=5,6", "fog=true"));
}

TEST_F(ConfigFile, ReadsWhatWindowsEditorsSave) {
  for (const std::string& text : {"\uFEFFopen=true\r\n"s, "# caf\xE9\r\n[default]\r\nopen=true"s,
                                  "\xFF\xFEo\0p\0e\0n\0=\0t\0r\0u\0e\0\r\0\n\0"s}) {
    open = false;
    EXPECT_EQ(Read(text), "");
    EXPECT_TRUE(open) << text;
  }
}

TEST_F(ConfigFile, SetsAnOptionThatHasNoEnvironmentVariable) {
  EXPECT_EQ(Read("rules = 2\nset = []"), "");
  EXPECT_EQ(rules, "2");
}

TEST_F(ConfigFile, AFaultIsNamedWithItsLine) {
  using testing::HasSubstr;
  EXPECT_THAT(Read("\nrecord = a.phr"), HasSubstr("c.toml:2: not valid TOML"));
  EXPECT_THAT(Read("max-rate = 1\nmax_rate = 2"), HasSubstr(":2: 'max_rate' is given twice"));
  EXPECT_THAT(Read("[server]\nopen = true"), HasSubstr(":1: 'server' must be text"));
  EXPECT_THAT(Read("\nrecord = 'caf\xE9'"), HasSubstr(":2: is not UTF-8"));
}

}  // namespace

}  // namespace phalanx
