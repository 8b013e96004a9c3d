phalanx_test(content phalanx_bake phalanx_program nlohmann_json::nlohmann_json PkgConfig::tinygltf)
add_dependencies(content_test phalanx)
target_compile_definitions(content_test PRIVATE PHALANX_PROGRAM="$<TARGET_FILE:phalanx>"
  PHALANX_SOURCE="${PROJECT_SOURCE_DIR}")
