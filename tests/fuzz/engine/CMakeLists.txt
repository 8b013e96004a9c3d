# Every build compiles it. Only the `asan` preset has libFuzzer to link it with.
add_library(fuzz_engine OBJECT)
phalanx_configure_target(fuzz_engine PUBLIC fuzz_targets phalanx_io)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize-coverage")
  add_executable(phalanx-fuzz)
  target_link_libraries(phalanx-fuzz PRIVATE fuzz_engine)
  target_link_options(phalanx-fuzz PRIVATE -fsanitize=fuzzer)
endif()
