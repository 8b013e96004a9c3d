phalanx_test(tools phalanx_tools phalanx_host)
add_dependencies(tools_test phalanx)
target_compile_definitions(tools_test PRIVATE PHALANX_PROGRAM="$<TARGET_FILE:phalanx>")
