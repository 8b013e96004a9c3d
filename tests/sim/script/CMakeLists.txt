phalanx_test(script phalanx_client phalanx_lua phalanx_program)
target_sources(script_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/sim/battle.cc)
