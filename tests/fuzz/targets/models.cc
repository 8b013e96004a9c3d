// The input is a BVH or glTF file, which is then imported as `content import` does.

#include "bake/models/import.h"
#include "bake/models/settings_writer.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/io/scratch_folder.h"

namespace phalanx::fuzz {
namespace {

constexpr std::string_view kBvh = R"(HIERARCHY
ROOT Hips {
  OFFSET 0 90 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT LeftFoot { OFFSET 10 -90 0
    CHANNELS 1 Xrotation
    End Site
    { OFFSET 0 0 10 } }
  JOINT RightFoot { OFFSET -10 -90 0
    CHANNELS 1 Yrotation }
}
MOTION
Frames: 2
Frame Time: 0.1
0 90 0 0 0 0 10 -10
0 91 15.5 1 2 3 -1e1 10
)";

// A skinned triangle with a morph target. The buffer is the floats 0 1 0, 1 0 0, 0 0 1, 1 0 0, then
// twelve zero bytes.
constexpr std::string_view kGltf = R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0,1]}],
"nodes":[{"mesh":0,"skin":0},{"name":"hips","children":[2],"scale":[1,1,1]},
{"name":"hand","translation":[0,1,0],"rotation":[0,0,0,1]}],"skins":[{"joints":[1,2]}],
"meshes":[{"weights":[0],"primitives":[{"mode":4,"targets":[{"POSITION":0}],
"attributes":{"POSITION":0,"JOINTS_0":3,"WEIGHTS_0":4}}]}],
"animations":[{"name":"attack","samplers":[{"input":1,"output":2,"interpolation":"LINEAR"}],
"channels":[{"sampler":0,"target":{"node":1,"path":"translation"}}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
{"bufferView":0,"componentType":5126,"count":2,"type":"SCALAR"},
{"bufferView":0,"componentType":5126,"count":2,"type":"VEC3","byteOffset":12},
{"bufferView":0,"componentType":5121,"count":3,"type":"VEC4","byteOffset":48},
{"bufferView":0,"componentType":5126,"count":3,"type":"VEC4"}],
"bufferViews":[{"buffer":0,"byteLength":60}],"buffers":[{"byteLength":60,"uri":
"data:application/octet-stream;base64,AAAAAAAAgD8AAAAAAACAPwAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAAAAAAAAAAAAAAAA"}]})";

}  // namespace

bool FeedModel(View input) {
  static const ScratchFolder folder;
  absl::StatusOr<ImportedModel> imported =
      ImportModel(folder.Write("walk", std::string(input.begin(), input.end())));
  if (!imported.ok()) return false;
  GuessedSettings(std::make_shared<Model>(std::move(imported->model)), 0).ToToml("walk", {});
  return true;
}

std::vector<Bytes> ModelSeeds() {
  return {{kBvh.begin(), kBvh.end()}, {kGltf.begin(), kGltf.end()}};
}

}  // namespace phalanx::fuzz
