cmake_minimum_required(VERSION 3.25)
project(Phalanx VERSION 1.0.0 LANGUAGES CXX)

option(PHALANX_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PHALANX_BENCH "Build the benchmarks" OFF)
option(PHALANX_UNITY "Compile sources in batches, which is quicker from cold" ON)
option(PHALANX_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(proto)

phalanx_add_folders(shared)
phalanx_add_folders(. EXCEPT proto tests bench)

if(PHALANX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PHALANX_BENCH)
  add_subdirectory(bench)
endif()
