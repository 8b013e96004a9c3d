#include "bake/models/move_clip.h"

namespace phalanx {

std::optional<ModelClip> MoveClip(const ModelClip& clip, const Model& from, const Model& to,
                                  std::string& missing) {
  ModelClip moved{clip.name, clip.seconds};
  for (const ModelTrack& track : clip.tracks) {
    const ModelNode& node = from.nodes[track.node];
    const int own = to.FindNode(node.name);
    if (own < 0 && node.is_joint) {
      missing = node.name;
      return std::nullopt;
    }
    if (own < 0 || (track.path == ModelTrack::Path::kWeights &&
                    node.morph_weights.size() != to.nodes[own].morph_weights.size())) {
      continue;
    }
    moved.tracks.push_back(track);
    moved.tracks.back().node = own;
  }
  return moved;
}

}  // namespace phalanx
