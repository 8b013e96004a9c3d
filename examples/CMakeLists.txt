# A project of its own, as a game's would be:
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=WHERE_PHALANX_IS_INSTALLED
#   cmake -S examples -B build/examples -DPHALANX_GIT=URL -DPHALANX_TAG=TAG
cmake_minimum_required(VERSION 3.25)
project(PhalanxExamples LANGUAGES C CXX)

if(PHALANX_GIT)
  include(FetchContent)
  FetchContent_Declare(Phalanx GIT_REPOSITORY ${PHALANX_GIT} GIT_TAG ${PHALANX_TAG})
  FetchContent_MakeAvailable(Phalanx)
else()
  find_package(Phalanx 1.1 REQUIRED)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(c-client c-client/main.c c-client/join.c)
target_link_libraries(c-client PRIVATE Phalanx::client $<$<PLATFORM_ID:Windows>:ws2_32>)

add_executable(c-host c-host/main.c)
target_link_libraries(c-host PRIVATE Phalanx::client)

enable_testing()
add_subdirectory(valour)
