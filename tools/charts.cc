#include "tools/charts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "launch/summary.h"

namespace phalanx {
namespace {

constexpr int kWidth = 900;

std::string Svg(double width, double height, const std::string& body) {
  return fmt::format("<svg viewBox='0 0 {} {}' role='img'>{}</svg>\n", width, height, body);
}

std::string Label(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>", x, y, anchor,
                     EscapeHtml(text));
}

// 1, 2 or 5 times a power of ten, giving at most five steps.
double RoundStep(double range) {
  const double power = std::pow(10.0, std::floor(std::log10(range / 5)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (range / (power * factor) <= 5) return power * factor;
  }
  return power * 10;
}

double ClockStep(double seconds) {
  for (const double step : {1.0, 2.0, 5.0, 10.0, 15.0, 30.0}) {
    if (seconds / step <= 10) return step;
  }
  return 60 * std::ceil(seconds / 600);
}

}  // namespace

std::string EscapeHtml(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

std::string_view ColourOf(size_t index) {
  constexpr std::array<std::string_view, 8> kColours = {"#d1453b", "#2f6fd0", "#2e9e6b", "#e09c1f",
                                                        "#8a56c2", "#1fa8b8", "#d264a5", "#6f6f6f"};
  return kColours[index % kColours.size()];
}

std::string LineChart(const std::vector<Line>& lines, double start_seconds, double end_seconds) {
  constexpr double kLeft = 70, kRight = kWidth - 20, kTop = 10, kBottom = 260;
  double most = 1;
  for (const Line& line : lines) {
    for (const double value : line.values) most = std::max(most, value);
  }
  const double step = RoundStep(most);
  const int steps = static_cast<int>(std::ceil(most / step));
  const auto y = [&](double value) { return kBottom - (kBottom - kTop) * value / (step * steps); };

  std::string body;
  for (int i = 0; i <= steps; ++i) {
    body += fmt::format("<path d='M{} {:.1f}H{}' stroke='#ddd'/>", kLeft, y(i * step), kRight);
    body += Label(kLeft - 8, y(i * step) + 4, "end", fmt::format("{:.7g}", i * step));
  }
  const double length = std::max(end_seconds - start_seconds, 1e-3);
  const double clock_step = ClockStep(length);
  for (int i = 0; i * clock_step <= length; ++i) {
    body += Label(kLeft + (kRight - kLeft) * i * clock_step / length, kBottom + 20, "middle",
                  FormatClock(start_seconds + i * clock_step));
  }

  std::string legend;
  for (const Line& line : lines) {
    const auto gaps = static_cast<double>(std::max<size_t>(line.values.size(), 2) - 1);
    std::string points;
    for (size_t i = 0; i < line.values.size(); ++i) {
      points +=
          fmt::format("{:.1f},{:.1f} ", kLeft + (kRight - kLeft) * static_cast<double>(i) / gaps,
                      y(line.values[i]));
    }
    body += fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='2'/>", points,
                        ColourOf(line.colour));
    legend += fmt::format("<span style='border-color:{}'>{}</span> ", ColourOf(line.colour),
                          EscapeHtml(line.label));
  }
  return Svg(kWidth, kBottom + 30, body) + "<p class='legend'>" + legend + "</p>\n";
}

std::string BarChart(const std::vector<Bar>& bars) {
  constexpr double kLeft = 200, kLongest = kWidth - kLeft - 100, kRow = 24;
  double most = 1;
  for (const Bar& bar : bars) most = std::max(most, bar.value);
  std::string body;
  double top = 0;
  for (const Bar& bar : bars) {
    const double length = kLongest * bar.value / most;
    body += Label(kLeft - 8, top + 14, "end", bar.label);
    body += fmt::format("<rect x='{}' y='{}' width='{:.1f}' height='18' fill='{}'/>", kLeft, top,
                        length, ColourOf(bar.colour));
    body += Label(kLeft + length + 6, top + 14, "start", fmt::format("{:.0f}", bar.value));
    top += kRow;
  }
  return Svg(kWidth, top, body);
}

std::string MapChart(const DeathMap& map) {
  const auto total = [](const DeathMap::Square& square) {
    return std::accumulate(square.deaths.begin(), square.deaths.end(), 0.0);
  };
  double most = 1;
  for (const DeathMap::Square& square : map.squares) most = std::max(most, total(square));

  std::string walls;
  std::string deaths;
  for (int i = 0; i < map.columns * map.rows; ++i) {
    const DeathMap::Square& square = map.squares[i];
    const std::string shape =
        fmt::format("M{} {}h1v1h-1z", i % map.columns, map.rows - 1 - i / map.columns);
    if (square.wall) walls += shape;
    if (total(square) == 0) continue;
    const auto team = std::ranges::max_element(square.deaths) - square.deaths.begin();
    deaths += fmt::format("<path d='{}' fill='{}' opacity='{:.2f}'/>", shape, ColourOf(team),
                          0.3 + 0.7 * std::sqrt(total(square) / most));
  }
  return Svg(
      map.columns, map.rows,
      fmt::format("<rect width='{}' height='{}' fill='#f3f1ea'/><path d='{}' fill='#b9b5a8'/>{}",
                  map.columns, map.rows, walls, deaths));
}

}  // namespace phalanx
