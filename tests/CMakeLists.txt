find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

set(PHALANX_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
  "Third-party maps, trees and models; the tests that need them skip where it is absent")

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# phalanx_python_test(FOLDER NAME [VARIABLE=value...]) runs test_NAME.py as FOLDER.NAME.
function(phalanx_python_test folder name)
  add_test(NAME ${folder}.${name} COMMAND ${Python3_EXECUTABLE} -B -m unittest -v test_${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment ${ARGN} PHALANX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    PHALANX_CACHE=${PROJECT_BINARY_DIR}/cache)
  set_tests_properties(${folder}.${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

phalanx_add_folders(.)
