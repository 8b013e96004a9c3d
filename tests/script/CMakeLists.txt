phalanx_test(script phalanx_client phalanx_lua phalanx_program)
target_sources(script_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/sim/battle.cc)
set_source_files_properties(${PROJECT_SOURCE_DIR}/tests/sim/battle.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
