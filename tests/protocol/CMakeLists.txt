phalanx_test(protocol phalanx_bots phalanx_host)
target_sources(protocol_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/host/rig.cc)
target_compile_definitions(protocol_test PRIVATE PHALANX_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
