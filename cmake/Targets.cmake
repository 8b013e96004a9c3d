# A folder is a target: its sources are the .cc files in and below it, but for those of the
# targets within it.

# Adds each folder directly under `parent` that has a CMakeLists.txt.
function(phalanx_add_folders parent)
  cmake_parse_arguments(ARG "" "" "EXCEPT" ${ARGN})
  set(base ${CMAKE_CURRENT_SOURCE_DIR}/${parent})
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${base} ${base}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    if(NOT folder IN_LIST ARG_EXCEPT)
      add_subdirectory(${parent}/${folder})
    endif()
  endforeach()
endfunction()

function(phalanx_configure_target target)
  cmake_parse_arguments(ARG "" "MAIN" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  file(GLOB_RECURSE inner_lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CMakeLists.txt)
  list(REMOVE_ITEM inner_lists CMakeLists.txt)
  foreach(list IN LISTS inner_lists)
    get_filename_component(folder ${list} DIRECTORY)
    file(GLOB_RECURSE inner_sources ${folder}/*.cc)
    list(REMOVE_ITEM sources ${inner_sources})
  endforeach()
  if(ARG_MAIN)
    list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cc)
  endif()
  target_sources(${target} PRIVATE ${sources})
  # Headers cost more than the code does, so sources are compiled many at a time. One that sets a
  # library's switches, or includes itself, stays apart.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${PHALANX_UNITY} UNITY_BUILD_BATCH_SIZE 20)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} switches REGEX "^#define " LIMIT_COUNT 1)
    if(switches)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
  target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/shared>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  # Designated initialisers leave out fields on purpose, to take their defaults.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow
    -Wno-sign-conversion -Wno-missing-field-initializers $<$<BOOL:${PHALANX_WERROR}>:-Werror>)
endfunction()

# Notes a target that the SDK's own targets link. The package has it, under no promised name.
function(phalanx_internal target)
  string(REPLACE phalanx_ detail_ name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY PHALANX_INTERNAL ${target})
endfunction()

# phalanx_library(NAME [MAIN program] [PUBLIC libs...] [PRIVATE libs...]) makes phalanx_NAME. With
# MAIN, the folder's main.cc becomes bin/program, and a game can write another around the library.
function(phalanx_library name)
  cmake_parse_arguments(ARG "" "MAIN" "PUBLIC;PRIVATE" ${ARGN})
  add_library(phalanx_${name} STATIC)
  phalanx_configure_target(phalanx_${name} ${ARGN})
  phalanx_internal(phalanx_${name})
  # Fit for a game's client library. Hidden symbols keep the code as direct as a program's.
  set_target_properties(phalanx_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden)
  if(ARG_MAIN)
    target_include_directories(phalanx_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
    add_executable(${ARG_MAIN} main.cc)
    target_link_libraries(${ARG_MAIN} PRIVATE phalanx_${name})
    set_property(GLOBAL APPEND PROPERTY PHALANX_PROGRAMS ${ARG_MAIN})
  endif()
endfunction()

# phalanx_program(NAME libs...) makes bin/NAME.
function(phalanx_program name)
  add_executable(${name})
  phalanx_configure_target(${name} PRIVATE ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()

# phalanx_test(NAME libs...) makes tests/NAME_test and registers its cases with CTest.
function(phalanx_test name)
  add_executable(${name}_test)
  phalanx_configure_target(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  # The work is done in the libraries, and GoogleTest's macros are slow to optimise.
  target_compile_options(${name}_test PRIVATE $<$<CONFIG:Release>:-O1>)
  set_target_properties(${name}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests UNITY_BUILD_BATCH_SIZE 8)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT PHALANX_TEST_DATA=${PHALANX_TEST_DATA}
      ENVIRONMENT_MODIFICATION PHALANX_CACHE=set:${PROJECT_BINARY_DIR}/cache)
endfunction()
