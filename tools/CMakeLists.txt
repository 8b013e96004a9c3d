# A library, so that a game can build the same tool around its own registry.
phalanx_library(tools PUBLIC phalanx_program PRIVATE phalanx_bake phalanx_host phalanx_replay pugixml::pugixml)
target_include_directories(phalanx_tools PUBLIC ${PROJECT_SOURCE_DIR})
get_target_property(sources phalanx_tools SOURCES)
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
set_target_properties(phalanx_tools PROPERTIES SOURCES "${sources}")

add_executable(phalanx main.cc)
target_link_libraries(phalanx PRIVATE phalanx_tools)
install(TARGETS phalanx)
