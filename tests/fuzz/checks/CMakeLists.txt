phalanx_test(fuzz fuzz_targets phalanx_io)
target_compile_definitions(fuzz_test PRIVATE
  PHALANX_FINDINGS="${PROJECT_SOURCE_DIR}/tests/fuzz/findings")
