find_path(PHALANX_NANOFLANN_INCLUDE nanoflann.hpp REQUIRED)

phalanx_program(bench-matching phalanx_launch)
target_sources(bench-matching PRIVATE ${PROJECT_SOURCE_DIR}/tests/sim/animation/motion_matching/course.cc)
target_include_directories(bench-matching SYSTEM PRIVATE ${PHALANX_NANOFLANN_INCLUDE})
target_compile_definitions(bench-matching PRIVATE PHALANX_TEST_DATA="${PHALANX_TEST_DATA}")
# The peer is a header, and gets this processor's whole instruction set.
set_source_files_properties(kd_tree.cc PROPERTIES COMPILE_OPTIONS -march=native)
add_dependencies(benchmarks bench-matching)
