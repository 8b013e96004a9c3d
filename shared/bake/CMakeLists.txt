phalanx_library(bake
  PUBLIC phalanx_io phalanx_sim glm::glm
  PRIVATE phalanx_lua absl::int128 tomlplusplus::tomlplusplus pugixml::pugixml PkgConfig::stb
    meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::tinygltf)
