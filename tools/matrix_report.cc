#include "tools/matrix_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "program/escape.h"
#include "tools/charts.h"
#include "tools/csv.h"

namespace phalanx {
namespace {

constexpr std::string_view kMatrixStyle =
    "body{font:15px/1.4 system-ui,sans-serif;margin:2em;color:#222;background:#fff}"
    "table{border-collapse:collapse}td,th{padding:.4em .8em;text-align:center;border:2px solid "
    "#fff}"
    "tbody th{text-align:right}small{display:block;white-space:nowrap}";

std::string CaptionOf(const UnitMatrix& matrix) {
  return fmt::format(
      "Each row's score against each column, in percent, over {} {} between armies that cost "
      "about {}. A draw is half a win.",
      matrix.seeds, matrix.seeds == 1 ? "battle" : "battles", matrix.budget);
}

std::string NoteOfLeftOut(const UnitMatrix& matrix) {
  return fmt::format("Left out, for want of a cost, a tree or a skill: {}.",
                     fmt::join(matrix.left_out, ", "));
}

// Blue for a win and orange for a loss, which colour-blind readers can tell apart.
std::string ShadeOfScore(double score) {
  return fmt::format("hsl({},75%,{:.0f}%)", score >= 0.5 ? 212 : 28,
                     97 - 50 * std::abs(score - 0.5));
}

void ForEachMatchup(const UnitMatrix& matrix, const auto& visit) {
  for (size_t unit = 0; unit < matrix.units.size(); ++unit) {
    for (size_t enemy = 0; enemy < matrix.units.size(); ++enemy) {
      if (unit == enemy) continue;
      visit(matrix.units[unit], matrix.units[enemy], matrix.cells[unit][enemy],
            matrix.cells[enemy][unit]);
    }
  }
}

}  // namespace

std::string MatrixTable(const UnitMatrix& matrix) {
  std::vector<std::string> names;
  size_t longest = 0;
  for (const std::string& unit : matrix.units)
    longest = std::max(longest, names.emplace_back(EscapeControls(unit)).size());
  const auto column = [&](size_t enemy, const std::string& text) {
    return fmt::format("  {:>{}}", text, std::max<size_t>(names[enemy].size(), 3));
  };
  std::string table = fmt::format("{}\n{:{}}", CaptionOf(matrix), "", longest);
  for (size_t enemy = 0; enemy < names.size(); ++enemy) table += column(enemy, names[enemy]);
  table += "  mean\n";
  for (size_t unit = 0; unit < names.size(); ++unit) {
    table += fmt::format("{:<{}}", names[unit], longest);
    for (size_t enemy = 0; enemy < names.size(); ++enemy) {
      table += column(enemy, unit == enemy
                                 ? "-"
                                 : fmt::format("{:.0f}", 100 * matrix.cells[unit][enemy].score()));
    }
    table += fmt::format("  {:>4.0f}\n", 100 * matrix.MeanScoreOf(unit));
  }
  return matrix.left_out.empty() ? table : table + EscapeControls(NoteOfLeftOut(matrix)) + "\n";
}

Json MatrixJson(const UnitMatrix& matrix) {
  std::vector<Json> cells;
  ForEachMatchup(matrix, [&](const std::string& unit, const std::string& enemy, const Matchup& own,
                             const Matchup& other) {
    cells.push_back({{"unit", unit},
                     {"enemy", enemy},
                     {"count", own.count},
                     {"enemy_count", other.count},
                     {"cost", Rounded(own.cost, 2)},
                     {"enemy_cost", Rounded(other.cost, 2)},
                     {"wins", own.wins},
                     {"draws", own.draws},
                     {"losses", own.losses},
                     {"score", Rounded(own.score(), 4)},
                     {"win_share", EstimateJson(EstimateShare(own.wins, matrix.seeds))},
                     {"survivors", EstimateJson(own.survivors)}});
  });
  return {{"battles", matrix.battles()}, {"rules", matrix.rules},       {"budget", matrix.budget},
          {"units", matrix.units},       {"left_out", matrix.left_out}, {"matrix", cells}};
}

std::string MatrixCsv(const UnitMatrix& matrix) {
  std::string csv = "unit,enemy,count,enemy_count,wins,draws,losses,score,survivors\n";
  ForEachMatchup(matrix, [&](const std::string& unit, const std::string& enemy, const Matchup& own,
                             const Matchup& other) {
    csv += fmt::format("{},{},{},{},{},{},{},{:.4f},{:.4f}\n", CsvText(unit), CsvText(enemy),
                       own.count, other.count, own.wins, own.draws, own.losses, own.score(),
                       own.survivors.value);
  });
  return csv;
}

std::string MatrixPage(const UnitMatrix& matrix) {
  std::string head;
  std::string body;
  for (size_t unit = 0; unit < matrix.units.size(); ++unit) {
    const std::string name = EscapeHtml(matrix.units[unit]);
    head += fmt::format("<th scope='col'>{}</th>", name);
    body += fmt::format("<tr><th scope='row'>{}</th>", name);
    for (size_t enemy = 0; enemy < matrix.units.size(); ++enemy) {
      const Matchup& own = matrix.cells[unit][enemy];
      body +=
          unit == enemy
              ? "<td></td>"
              : fmt::format(
                    "<td style='background:{}' title='{} won, {} drawn, {} lost'><b>{:.0f}</b>"
                    "<small>{} against {}</small><small>{:.0f}% left</small></td>",
                    ShadeOfScore(own.score()), own.wins, own.draws, own.losses, 100 * own.score(),
                    own.count, matrix.cells[enemy][unit].count, 100 * own.survivors.value);
    }
    const double mean = matrix.MeanScoreOf(unit);
    body += fmt::format("<td style='background:{}'><b>{:.0f}</b></td></tr>\n", ShadeOfScore(mean),
                        100 * mean);
  }
  return fmt::format(
      "<!doctype html>\n<html lang='en'><meta charset='utf-8'><meta name='viewport' "
      "content='width=device-width'><title>{0}: unit matrix</title><style>{1}</style>\n"
      "<h1>{0}: unit matrix</h1>\n<p>{2} Below a score are the two armies' sizes, and the share of "
      "the row's army that is left on the field.</p>\n"
      "<table><thead><tr><td></td>{3}<th scope='col'>Mean</th></tr></thead><tbody>\n"
      "{4}</tbody></table>\n{5}</html>\n",
      EscapeHtml(matrix.name), kMatrixStyle, CaptionOf(matrix), head, body,
      matrix.left_out.empty() ? "" : "<p>" + EscapeHtml(NoteOfLeftOut(matrix)) + "</p>\n");
}

}  // namespace phalanx
