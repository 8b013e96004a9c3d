find_path(PHALANX_DETOUR_INCLUDE DetourCrowd.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(PHALANX_DETOUR Detour REQUIRED)
find_library(PHALANX_DETOUR_CROWD DetourCrowd REQUIRED)

phalanx_program(detour-crowd phalanx_launch ${PHALANX_DETOUR_CROWD} ${PHALANX_DETOUR})
target_include_directories(detour-crowd SYSTEM PRIVATE ${PHALANX_DETOUR_INCLUDE})
add_dependencies(benchmarks detour-crowd)
