# Programs that were written against release 1.0. They stand for those that its users have, so the
# files in c and game never change: when one stops working, the fault is in Phalanx.

add_library(frozen_game STATIC game/game.cc game/claims.cc)
target_link_libraries(frozen_game PUBLIC Phalanx::extension)
set_target_properties(frozen_game PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(frozen-tool game/tool.cc game/audit.cc game/numbers.cc)
target_link_libraries(frozen-tool PRIVATE frozen_game Phalanx::tool)
add_executable(frozen-server game/server.cc)
target_link_libraries(frozen-server PRIVATE frozen_game Phalanx::server)
add_library(frozen_client SHARED game/client.cc)
target_link_libraries(frozen_client PRIVATE frozen_game Phalanx::client_core)

set(folder ${CMAKE_CURRENT_BINARY_DIR}/bin)
set_target_properties(frozen-tool frozen-server frozen_client PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${folder} LIBRARY_OUTPUT_DIRECTORY ${folder})
set(suites Game)

# Plain C cannot load a library that was built with a sanitizer.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  enable_language(C)
  list(APPEND suites CProgram)
  # The program sees only 1.0's header. It is linked to the standard library and to the game's.
  foreach(library phalanx_client_library frozen_client)
    add_executable(c-with-${library} c/main.c c/checks.c c/knowing.c c/drawing.c)
    target_include_directories(c-with-${library} PRIVATE c/include)
    target_compile_options(c-with-${library} PRIVATE -std=c99 -Wall -Wextra -Wpedantic)
    target_link_libraries(c-with-${library} PRIVATE $<TARGET_LINKER_FILE:${library}> m)
    add_dependencies(c-with-${library} ${library})
    set_target_properties(c-with-${library} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${folder} BUILD_RPATH $<TARGET_FILE_DIR:${library}>)
  endforeach()
endif()

foreach(suite IN LISTS suites)
  foreach(rules 1 latest)
    set(name release-1.0.${suite}.rules-${rules})
    add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B -m unittest -v test_frozen.${suite}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set(environment PHALANX_RULES=${rules} PHALANX_FROZEN=${folder}
      PHALANX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} PHALANX_CACHE=${PROJECT_BINARY_DIR}/cache
      PYTHONPATH=${PROJECT_SOURCE_DIR}/docker)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
  endforeach()
endforeach()
