phalanx_test(golden phalanx_lua phalanx_launch phalanx_replay)
target_compile_definitions(golden_test PRIVATE PHALANX_GOLDEN="${PROJECT_SOURCE_DIR}/tests/golden")

add_test(NAME golden.TheCoreCheckFindsEachBannedThing
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_core_test.sh ${PROJECT_SOURCE_DIR}/scripts/check_core.sh)
set_tests_properties(golden.TheCoreCheckFindsEachBannedThing PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME golden.TheLayerCheckFindsEachBackwardInclude
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_layers_test.sh ${PROJECT_SOURCE_DIR}/scripts/check_layers.sh)
