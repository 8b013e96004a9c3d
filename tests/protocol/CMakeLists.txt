phalanx_test(protocol phalanx_autoplay phalanx_launch phalanx_relay)
target_sources(protocol_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/host/rig.cc)
target_compile_definitions(protocol_test PRIVATE PHALANX_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
