#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace phalanx {

// Charts as inline SVG, for a page that needs no script and no network. Every label is escaped.

std::string EscapeHtml(std::string_view text);

// The colour of a team, or of any other numbered thing.
std::string_view ColourOf(size_t index);

struct Line {
  std::string label;
  size_t colour = 0;
  std::vector<double> values;  // Evenly spaced from the start to the end.
};

std::string LineChart(const std::vector<Line>& lines, double start_seconds, double end_seconds);

struct Bar {
  std::string label;
  size_t colour = 0;
  double value = 0;
};

std::string BarChart(const std::vector<Bar>& bars);

// A coarse picture of the ground, with the first row in the south.
struct DeathMap {
  struct Square {
    bool wall = false;
    std::vector<uint32_t> deaths;  // By team.
  };

  int columns = 0;
  int rows = 0;
  std::vector<Square> squares;
};

// Each square takes the colour of the team that lost most there, deeper for more deaths.
std::string MapChart(const DeathMap& map);

}  // namespace phalanx
