# Programs that use what release 1.1 adds to 1.0. They stand for those that its users have, so the
# files in c and game never change: when one stops working, the fault is in Phalanx.

include(../release-1.0/frozen.cmake)

add_executable(frozen-rite game/rite.cc)
# Of 1.0's game it takes only the claims.
target_link_libraries(frozen-rite PRIVATE frozen_game Phalanx::testing)
# Its battles are a few ticks long, so compiling is nearly all of its cost.
target_compile_options(frozen-rite PRIVATE -O0)
set_target_properties(frozen-rite PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${frozen_folder})
phalanx_frozen_test(additions Game 2 latest)

if(frozen_c_can_run)
  phalanx_frozen_c_program(frozen-c-host phalanx_client_library
    c/main.c c/playing.c c/drawing.c ../release-1.0/c/checks.c)
  phalanx_frozen_test(additions CProgram 2 latest)
endif()
