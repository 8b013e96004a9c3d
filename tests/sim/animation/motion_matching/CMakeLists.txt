phalanx_test(matching phalanx_inspect phalanx_launch phalanx_client PkgConfig::hwy)
target_sources(matching_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/sim/battle.cc)
