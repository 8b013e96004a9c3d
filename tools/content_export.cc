#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "assets/art.h"
#include "bake/bind/rules_choice.h"
#include "bake/figures/figure_export.h"
#include "bake/packs/build.h"
#include "io/spelling.h"
#include "launch/bake_options.h"
#include "launch/scenario_options.h"
#include "sim/core/rules.h"
#include "tools/options.h"
#include "tools/tool.h"
#include "tools/write_files.h"

namespace phalanx {
namespace {

struct ExportOptions {
  std::string unit;
  std::string output;
  std::string from;
  std::string rules;
  std::vector<std::string> mods;
  bool json = false;
  bool force = false;
};

// `from` is a mod or a scenario, or is empty for the standard content.
absl::StatusOr<Pack> BakeForExport(std::string from, const BakeOptions& options,
                                   const Registry& registry, ArtSources& sources) {
  if (from.empty())
    from = StandardContentFor(options.standard_content, options.rules.value_or(Rules::kLatest));
  if (std::error_code error; !std::filesystem::is_directory(from, error))
    return BakeScenario(from, options, registry, &sources);
  absl::StatusOr<Pack> alone = BakeMod(from, options, registry, &sources);
  const std::optional<std::string> scenario = alone.ok() ? std::nullopt : FindScenarioUsing(from);
  return scenario ? BakeScenario(*scenario, options, registry, &sources) : std::move(alone);
}

absl::Status Export(const ExportOptions& options, const Registry& registry) {
  if (options.output.empty()) return BadInput("content export needs -o DIR");
  PHALANX_ASSIGN_OR_RETURN(
      const BakeOptions bake,
      BakeOptionsFor({.rules = options.rules, .mods = options.mods, .every_figure = true},
                     registry));
  ArtSources sources;
  PHALANX_ASSIGN_OR_RETURN(const Pack pack, BakeForExport(options.from, bake, registry, sources));
  std::vector<std::string> units;
  for (const Unit& unit : pack.units) units.emplace_back(pack.Read(unit.name));
  const auto unit = std::ranges::find(units, FoldName(options.unit), FoldName);
  if (unit == units.end()) {
    return BadInput(fmt::format("there is no unit {}{}{}", Quote(options.unit),
                                options.from.empty() ? " (name a mod with --content)" : "",
                                Suggest(options.unit, units)));
  }
  PHALANX_ASSIGN_OR_RETURN(const std::vector<SealedPack> packs, BakeArt(pack, sources, bake));
  Art art;
  for (const SealedPack& sealed : packs) {
    if (const Failure failure = art.AddPack(sealed.bytes)) return CheckFailed(*failure);
  }
  const Figure* figure = art.FigureOf(*unit);
  if (figure == nullptr) return BadInput(Quote(*unit) + " has no model");
  std::vector<Asset> files = ExportFigure(*figure, art.TextureOf(*figure), pack);
  std::vector<Json> names;
  names.reserve(files.size());
  for (const Asset& file : files) names.emplace_back(file.name);
  PHALANX_RETURN_IF_ERROR(WriteFiles(std::move(files), options.output, options.force));
  if (options.json) {
    PrintJson(
        {{"files", names}, {"vertices", figure->vertices.size()}, {"frames", figure->frames()}});
  } else {
    fmt::print("{}: {} vertices in {} frames of {} clips; figure.json has the layout\n",
               options.output, figure->vertices.size(), figure->frames(), figure->clips.size());
  }
  return absl::OkStatus();
}

}  // namespace

void AddExport(Subcommand& parent, const Registry& registry) {
  const auto options = std::make_shared<ExportOptions>();
  Subcommand out = parent.Add("export", "Write a unit's meshes and animation textures");
  out.Text(RequiredArgument("UNIT"), options->unit, "A unit's id");
  out.Text({"-o,--output", "DIR"}, options->output, "The folder to write");
  out.Text({"--content", "PATH"}, options->from, "The mod or the scenario that has the unit");
  AddModOption(out, options->mods);
  AddRulesOption(out, options->rules);
  AddJsonFlag(out, options->json);
  AddForceFlag(out, options->force);
  out.Examples({"phalanx content export archer -o archer",
                "phalanx content export knight --content my-mod -o knight"});
  out.Does([options, &registry] { return Export(*options, registry); });
}

}  // namespace phalanx
