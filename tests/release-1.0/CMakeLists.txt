# Programs that were written against release 1.0. They stand for those that its users have, so the
# files in c and game never change: when one stops working, the fault is in Phalanx.

include(frozen.cmake)

add_library(frozen_game STATIC game/game.cc game/claims.cc)
target_link_libraries(frozen_game PUBLIC Phalanx::extension)
set_target_properties(frozen_game PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(frozen-tool game/tool.cc game/audit.cc game/numbers.cc)
target_link_libraries(frozen-tool PRIVATE frozen_game Phalanx::tool)
add_executable(frozen-server game/server.cc)
target_link_libraries(frozen-server PRIVATE frozen_game Phalanx::server)
add_library(frozen_client SHARED game/client.cc)
target_link_libraries(frozen_client PRIVATE frozen_game Phalanx::client_core)

set_target_properties(frozen-tool frozen-server frozen_client PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${frozen_folder} LIBRARY_OUTPUT_DIRECTORY ${frozen_folder})
phalanx_frozen_test(frozen Game 1 latest)

if(frozen_c_can_run)
  # The program is linked to the standard library and to the game's.
  foreach(library phalanx_client_library frozen_client)
    phalanx_frozen_c_program(c-with-${library} ${library} c/main.c c/checks.c c/knowing.c c/drawing.c)
  endforeach()
  phalanx_frozen_test(frozen CProgram 1 latest)
endif()
