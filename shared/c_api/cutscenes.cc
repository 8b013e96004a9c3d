// Portraits, markers, and the assets that timelines need.

#include <bit>

#include "c_api/handle.h"

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

static_assert(PHALANX_CUE_ANIMATION - PHALANX_CUE_EFFECT ==
              static_cast<int>(TimelineAsset::Kind::kAnimation));

phalanx_status phalanx_get_portraits(phalanx_client* client, phalanx_list* portraits) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_portrait> answer(portraits);
    const Scene& scene = handle.scene();
    std::vector<phalanx_portrait> items;
    for (const DisplayLine& line : handle.presentation->lines) {
      if (!line.portrait || scene.pack != &handle.pack()) continue;
      const auto [figure, instance, from, look] =
          PortraitIn(scene, *handle.builder.meshes(), *line.portrait, line.shown);
      items.push_back({handle.KeepString(FormatLine(handle.feed->art(), handle.language, line)),
                       1.0 * line.shown.count / scene.pack->rate().per_second,
                       std::bit_cast<phalanx_instance>(instance),
                       figure,
                       {from[0], from[1], from[2]},
                       {look[0], look[1], look[2]},
                       ScenePortrait::kFov});
    }
    answer.Write(items);
  });
}

phalanx_status phalanx_get_markers(phalanx_client* client, phalanx_list* markers) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_marker> answer(markers);
    handle.scene();
    std::vector<phalanx_marker> items;
    items.reserve(handle.presentation->markers.size());
    for (const auto& [id, at, on_agent] : handle.presentation->markers)
      items.push_back({id, on_agent ? 1U : 0U, {ToFloat(at.x), ToFloat(at.y), ToFloat(at.z)}});
    answer.Write(items);
  });
}

phalanx_status phalanx_get_assets(phalanx_client* client, phalanx_list* assets) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_asset> answer(assets);
    handle.scene();
    std::vector<phalanx_asset> items;
    for (const auto& [kind, name] : handle.presentation->wanted) {
      if (kind != TimelineAsset::Kind::kFigure)
        items.push_back(
            {handle.KeepString(name), PHALANX_CUE_EFFECT + static_cast<uint32_t>(kind)});
    }
    answer.Write(items);
  });
}

phalanx_status phalanx_asset_loaded(phalanx_client* client, uint32_t kind, const char* name) {
  return WithClient(client, [&](Handle& handle) {
    const std::string own = NonNull(name, "the asset's name");
    Require(kind >= PHALANX_CUE_EFFECT && kind <= PHALANX_CUE_ANIMATION, PHALANX_ERROR_ARGUMENT,
            "an asset is an effect, a sound, a video or an animation");
    handle.loaded_assets.emplace(static_cast<TimelineAsset::Kind>(kind - PHALANX_CUE_EFFECT), own);
  });
}
