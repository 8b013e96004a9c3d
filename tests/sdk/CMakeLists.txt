phalanx_test(sdk phalanx_bake phalanx_c_api phalanx_host phalanx_launch phalanx_replay phalanx_testing)
target_compile_definitions(sdk_test PRIVATE
  PHALANX_GOLDEN_REPLAYS="${PROJECT_SOURCE_DIR}/tests/golden/replays"
  VALOUR_MOD="${PROJECT_SOURCE_DIR}/examples/valour/mod")
set(example ${PROJECT_SOURCE_DIR}/examples/valour/valour.cc
  ${PROJECT_SOURCE_DIR}/examples/valour/valour_test.cc)
target_sources(sdk_test PRIVATE ${example})
# These must compile with only the public headers.
set_source_files_properties(${example} heralds.cc omens.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(trial ${PROJECT_BINARY_DIR}/sdk/trial)
add_test(NAME sdk.TheExamplesBuildAgainstTheInstalledPackage
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_examples.sh ${PROJECT_BINARY_DIR} ${trial}
    -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS})
set_tests_properties(sdk.TheExamplesBuildAgainstTheInstalledPackage PROPERTIES FIXTURES_SETUP examples)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME sdk.released COMMAND ${Python3_EXECUTABLE} -B -m unittest -v test_released
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME sdk.examples COMMAND ${Python3_EXECUTABLE} -B -m unittest -v test_examples
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set(environment
  PYTHONPATH=${PROJECT_SOURCE_DIR}/docker:${PROJECT_SOURCE_DIR}/examples/python
  PHALANX_CACHE=${PROJECT_BINARY_DIR}/cache
  PHALANX_PROGRAMS=${trial}/installed/${CMAKE_INSTALL_BINDIR}
  PHALANX_LIBRARY=${trial}/installed/${CMAKE_INSTALL_LIBDIR}/libphalanx_client.so
  PHALANX_EXAMPLES=${trial}/game/build)
set_tests_properties(sdk.examples PROPERTIES FIXTURES_REQUIRED examples ENVIRONMENT "${environment}")
# Python and plain C cannot load a library that was built with a sanitizer.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set_tests_properties(sdk.TheExamplesBuildAgainstTheInstalledPackage sdk.examples PROPERTIES DISABLED ON)
endif()
