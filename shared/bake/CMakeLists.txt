phalanx_library(bake
  PUBLIC phalanx_assets phalanx_io phalanx_sim phalanx_text glm::glm
  PRIVATE phalanx_lua absl::int128 Eigen3::Eigen tomlplusplus::tomlplusplus pugixml::pugixml PkgConfig::stb
    meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::tinygltf
    ${PHALANX_LIBCSV})
# A fused multiply-add rounds differently, and the same sources must give the same bytes.
target_compile_options(phalanx_bake PRIVATE -ffp-contract=off)
