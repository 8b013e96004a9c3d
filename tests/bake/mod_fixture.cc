#include "tests/bake/mod_fixture.h"

#include <sys/wait.h>

#include <cstdlib>

#include "bake/packs/build.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"

namespace phalanx {

const char* const kWalkBvh = R"(HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT LeftLeg
  {
    OFFSET 10 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 -90 0
    }
  }
  JOINT RightLeg
  {
    OFFSET -10 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 -90 0
    }
  }
  JOINT Head
  {
    OFFSET 0 80 0
    CHANNELS 0
  }
}
MOTION
Frames: 3
Frame Time: 1.0
50 90 0 0 0 0 0 0 0 0 0 0
50 90 100 0 0 0 0 -90 0 0 0 0
50 90 200.5 0 0 0 0 0 0 0 0 0
)";

std::string TestData(const std::string& name) {
  const char* folder = std::getenv("PHALANX_TEST_DATA");
  const std::string path = std::string(folder != nullptr ? folder : "") + "/" + name;
  return folder != nullptr && std::filesystem::exists(path) ? path : "";
}

std::string ContentsOf(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string Replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

ModFixture::Outcome ModFixture::Shell(const std::string& line) const {
  const std::string command =
      "cd '" + folder_.path() + "' && export PHALANX_CACHE=\"$PWD/.cache\" " +
      "PATH=\"$(dirname '" PHALANX_PROGRAM "'):$PATH\" && (set -e\n" + line + "\n) >.out 2>.err";
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, folder_.Read(".out"), folder_.Read(".err")};
}

std::string ModFixture::Do(const std::string& line) const {
  const Outcome outcome = Shell(line);
  EXPECT_EQ(outcome.code, 0) << line << "\n" << outcome.err;
  return outcome.out;
}

void ModFixture::FollowManual(const std::string& name) const {
  const std::string page = ContentsOf(PHALANX_SOURCE "/docs/" + name);
  for (size_t at = 0; (at = page.find("\n\n```", at)) != std::string::npos;) {
    const size_t first = page.find('\n', at + 2) + 1;
    const std::string block = page.substr(first, page.find("```", first) - first);
    const size_t file = page.rfind('`', at - 3) + 1;
    if (page.substr(at + 5, 3) == "sh\n") Do(block);
    if (page.substr(at - 2, 2) == "`:") folder_.Write(page.substr(file, at - 2 - file), block);
    at = first + block.size();
  }
}

ModFixture::Baked ModFixture::BakeTheMod() const {
  const auto must = [](auto result) {
    if (!result.ok()) throw std::runtime_error(Message(result.status()));
    return *std::move(result);
  };
  const BakeOptions options{PHALANX_SOURCE "/content"};
  Baked baked;
  baked.pack = must(BakeMod(folder_.Path("mod"), options, StandardRegistry(), &baked.sources));
  for (const SealedPack& pack : must(BakeArt(baked.pack, baked.sources, options)))
    EXPECT_EQ(baked.art.AddPack(pack.bytes), std::nullopt);
  return baked;
}

}  // namespace phalanx
