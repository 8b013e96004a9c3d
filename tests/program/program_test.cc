#include <gmock/gmock.h>

#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <nlohmann/json.hpp>

#include "program/command_line.h"
#include "program/json.h"
#include "program/threads.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {
namespace {

using ::testing::HasSubstr;

// Runs a program with one option. Gives its value, or the exit code and the message.
std::string KeyLength(std::vector<const char*> arguments) {
  int length = 1;
  CommandLine command_line("demo", "");
  command_line.Number({"--key-length", "N"}, length, 1, 64, "");
  command_line.AlsoFromEnvironment();
  command_line.Does([] { return absl::OkStatus(); });
  arguments.insert(arguments.begin(), "demo");
  testing::internal::CaptureStderr();
  const int code = command_line.Run(static_cast<int>(arguments.size()), arguments.data());
  const std::string errors = testing::internal::GetCapturedStderr();
  return code == 0 ? std::to_string(length) : std::to_string(code) + " " + errors;
}

TEST(CommandLine, AnOptionBeatsTheConfigFileWhichBeatsTheEnvironment) {
  const ScratchFolder folder;
  const std::string config = folder.Write("demo.toml", "key-length = 3\n");
  setenv("PHALANX_KEY_LENGTH", "2", 1);
  EXPECT_EQ(KeyLength({}), "2");
  EXPECT_EQ(KeyLength({"--config", config.c_str()}), "3");
  EXPECT_EQ(KeyLength({"--config", config.c_str(), "--key-length=4"}), "4");
  unsetenv("PHALANX_KEY_LENGTH");
}

TEST(CommandLine, BadUsageIsOneLineAndExitCodeTwo) {
  EXPECT_EQ(KeyLength({"--key-lenght", "3"}),
            "2 demo: there is no option '--key-lenght'; did you mean '--key-length'?\n");
  for (const char* value : {"65", "0", "3x", "1.5", "99999999999999999999"}) {
    EXPECT_THAT(KeyLength({"--key-length", value}), HasSubstr("from 1 to the limit of 64\n"));
  }
}

TEST(Json, KeepsOrderAndEveryBitOfAWholeNumber) {
  const std::string text = R"({"z":18446744073709551615,"a":[-1,0.5,null,true,"弓\n"]})";
  EXPECT_EQ(DumpJson(*ParseJson(text)), text);
}

TEST(Json, RefusesDeepNestingAndNamesTheColumnOfASlip) {
  EXPECT_THAT(Message(ParseJson(std::string(9999, '[') + std::string(9999, ']')).status()),
              HasSubstr("64 deep"));
  EXPECT_THAT(Message(ParseJson(R"({"a":})").status()), HasSubstr("column 6"));
}

TEST(Json, RefusesAnObjectWithTooManyMembers) {
  Json object;
  for (int i = 0; i < 1024; ++i) object[std::to_string(i)] = i;
  EXPECT_TRUE(ParseJson(DumpJson(object)).ok());
  object["one more"] = 0;
  EXPECT_THAT(Message(ParseJson(DumpJson(object)).status()), HasSubstr("limit of 1024 members"));
}

TEST(Threads, RunsEveryPieceOnce) {
  for (const int count : {1, 3}) {
    std::vector<std::atomic<int>> calls(1000);
    const Threads threads(count);
    Machine{&threads}.ForEach(1000, [&](uint32_t piece) { ++calls[piece]; });
    EXPECT_EQ(std::count(calls.begin(), calls.end(), 1), 1000);
  }
}

// No piece can end until all have begun, which takes a real thread for each.
TEST(Threads, SixteenRunAtOnceWhateverTheCores) {
  const Threads few(2);
  const Threads threads(16);
  std::mutex mutex;
  std::condition_variable arrived;
  int inside = 0;
  int met = 0;
  Machine{&threads}.ForEach(16, [&](uint32_t) {
    std::unique_lock lock(mutex);
    ++inside;
    arrived.notify_all();
    met += arrived.wait_for(lock, std::chrono::seconds(20), [&] { return inside == 16; }) ? 1 : 0;
  });
  EXPECT_EQ(met, 16);
}

}  // namespace
}  // namespace phalanx
