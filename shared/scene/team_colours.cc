#include "scene/team_colours.h"

#include <algorithm>
#include <string_view>

#include "sim/content/pack.h"

namespace phalanx {
namespace {

struct NamedColour {
  std::string_view name;
  uint32_t rgb;
};
constexpr std::array<NamedColour, kMaxTeams> kTeamColours = {{{"red", 0xD8322A},
                                                              {"blue", 0x2F6FE4},
                                                              {"yellow", 0xF2C230},
                                                              {"purple", 0x9048D0},
                                                              {"orange", 0xF07F22},
                                                              {"cyan", 0x2CC6D8},
                                                              {"white", 0xEEEEEE},
                                                              {"green", 0x27A844},
                                                              {"pink", 0xF27CB4},
                                                              {"black", 0x34343C},
                                                              {"brown", 0x8A5A30},
                                                              {"teal", 0x17877F},
                                                              {"lime", 0xA8DC32},
                                                              {"navy", 0x223A8C},
                                                              {"maroon", 0x80203A},
                                                              {"grey", 0x8C9096}}};

}  // namespace

Float3 ColourOfTeam(const Pack& pack, size_t team) {
  // Teams with other names take, in order, the colours that nobody is named after.
  const auto named = [&](size_t row) {
    const std::string_view name = row < pack.teams.size() ? pack.Read(pack.teams[row].name) : "";
    return std::ranges::find(kTeamColours, name, &NamedColour::name);
  };
  auto colour = named(team);
  if (colour == kTeamColours.end()) {
    size_t to_skip = 0;
    for (size_t row = 0; row < team; ++row) to_skip += named(row) == kTeamColours.end() ? 1 : 0;
    colour = kTeamColours.begin();
    while (colour + 1 != kTeamColours.end() &&
           (pack.Find(pack.teams, colour->name) || to_skip-- > 0)) {
      ++colour;
    }
  }
  const auto channel = [&](int shift) {
    return static_cast<float>(colour->rgb >> shift & 255) / 255;
  };
  return {channel(16), channel(8), channel(0)};
}

}  // namespace phalanx
