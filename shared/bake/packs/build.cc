#include "bake/packs/build.h"

#include <filesystem>
#include <set>

#include "assets/pack_parts.h"
#include "bake/packs/art_baker.h"
#include "io/spelling.h"

namespace phalanx {

absl::StatusOr<std::vector<SealedPack>> BakePacks(std::span<const std::string> scenarios,
                                                  const BakeOptions& options,
                                                  const Registry& registry) {
  AssetGraph graph;
  Diagnostics diagnostics;
  std::set<std::string> names;
  for (const std::string& path : scenarios) {
    ArtSources sources;
    const absl::StatusOr<Pack> pack = BakeScenario(path, options, registry, &sources);
    diagnostics.Add(pack.status());
    if (!pack.ok()) continue;
    std::vector<Asset> parts = SplitPack(*pack);
    const std::string stem = std::filesystem::path(path).stem().string();
    parts[0].name = "scenarios/" + stem;
    if (!names.insert(stem).second || !IsPlainPath(stem))
      diagnostics.Error(Place(path),
                        "a scenario needs a plain name of its own, unlike " + Quote(stem));
    using enum AssetGraph::Role;
    const size_t scenario = graph.Add(std::move(parts[0]), PackKind::kScenario, kRoot);
    // The other parts are roots too: streamed clients need them, and must not get the scenario's
    // pack.
    for (Asset& part : std::span(parts).subspan(1))
      graph.Need(scenario, graph.Add(std::move(part), PackKind::kSimulation, kRoot));
    for (const size_t art : AddArt(*pack, sources, options.cache, graph, diagnostics))
      graph.Need(scenario, art);
  }
  PHALANX_RETURN_IF_ERROR(diagnostics.ToStatus());
  return graph.Seal();
}

absl::StatusOr<std::vector<SealedPack>> BakeArt(const Pack& pack, const ArtSources& sources,
                                                const BakeOptions& options) {
  AssetGraph graph;
  Diagnostics diagnostics;
  AddArt(pack, sources, options.cache, graph, diagnostics);
  PHALANX_RETURN_IF_ERROR(diagnostics.ToStatus());
  return graph.Seal();
}

}  // namespace phalanx
