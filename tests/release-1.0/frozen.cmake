# What the folders of every release's frozen programs share.

set(frozen_folder ${CMAKE_CURRENT_BINARY_DIR}/bin)

# Plain C cannot load a library that was built with a sanitizer.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  enable_language(C)
  set(frozen_c_can_run ON)
endif()

# phalanx_frozen_c_program(NAME LIBRARY SOURCE...) sees only its own release's header.
function(phalanx_frozen_c_program name library)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE c/include)
  target_compile_options(${name} PRIVATE -std=c99 -Wall -Wextra -Wpedantic)
  target_link_libraries(${name} PRIVATE $<TARGET_LINKER_FILE:${library}> m)
  add_dependencies(${name} ${library})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${frozen_folder} BUILD_RPATH $<TARGET_FILE_DIR:${library}>)
endfunction()

# phalanx_frozen_test(NAME SUITE RULES...) runs a class of test_NAME.py under each of those rules.
function(phalanx_frozen_test name suite)
  get_filename_component(release ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  foreach(rules IN LISTS ARGN)
    set(test ${release}.${suite}.rules-${rules})
    add_test(NAME ${test} COMMAND ${Python3_EXECUTABLE} -B -m unittest -v test_${name}.${suite}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set(environment PHALANX_RULES=${rules} PHALANX_FROZEN=${frozen_folder}
      PHALANX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} PHALANX_CACHE=${PROJECT_BINARY_DIR}/cache
      PYTHONPATH=${PROJECT_SOURCE_DIR}/docker:${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    set_tests_properties(${test} PROPERTIES ENVIRONMENT "${environment}")
  endforeach()
endfunction()
