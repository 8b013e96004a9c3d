phalanx_test(script phalanx_client phalanx_lua phalanx_launch)
target_sources(script_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/sim/battle.cc)
