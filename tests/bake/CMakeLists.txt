phalanx_test(bake phalanx_bake phalanx_launch nlohmann_json::nlohmann_json PkgConfig::stb
  PkgConfig::tinygltf)
add_dependencies(bake_test phalanx)
target_compile_definitions(bake_test PRIVATE PHALANX_PROGRAM="$<TARGET_FILE:phalanx>"
  PHALANX_SOURCE="${PROJECT_SOURCE_DIR}")
