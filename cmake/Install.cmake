# Three components. `runtime` is the programs, the standard content, the client library and the
# manual. `viewer` is the one program that needs graphics. `development` is the headers, the static
# libraries and the CMake package. The tree can be moved.

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Phalanx)
get_property(programs GLOBAL PROPERTY PHALANX_PROGRAMS)
get_property(internal GLOBAL PROPERTY PHALANX_INTERNAL)
get_property(fronts GLOBAL PROPERTY PHALANX_FRONTS)

if(NOT PHALANX_CLIENT_ONLY)
  list(REMOVE_ITEM programs phalanx-viewer)
  install(TARGETS ${programs} COMPONENT runtime)
  install(FILES README.md CONTRIBUTING.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/phalanx COMPONENT runtime)
  install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/phalanx COMPONENT runtime)
  install(DIRECTORY content DESTINATION ${CMAKE_INSTALL_DATADIR}/phalanx COMPONENT runtime)
endif()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/phalanx COMPONENT runtime)
install(TARGETS phalanx_client_library EXPORT PhalanxClient
  RUNTIME COMPONENT runtime
  LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
  ARCHIVE COMPONENT development)

# The viewer's targets are a set apart, as a game may lack the graphics libraries.
set(game ${internal} ${fronts})
set(viewer ${game})
list(FILTER game EXCLUDE REGEX viewer)
list(FILTER viewer INCLUDE REGEX viewer)
set(archives ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/phalanx COMPONENT development)
install(TARGETS ${game} EXPORT PhalanxGame ${archives})
set(sets PhalanxClient PhalanxGame)
# No program links some of the libraries, so building the programs is not enough to install.
add_custom_target(phalanx_installed)
add_dependencies(phalanx_installed ${programs} phalanx_client_library ${game})
if(TARGET phalanx-viewer)
  install(TARGETS phalanx-viewer COMPONENT viewer)
  install(TARGETS ${viewer} EXPORT PhalanxViewer ${archives})
  list(APPEND sets PhalanxViewer)
  add_dependencies(phalanx_installed phalanx-viewer ${viewer})
endif()
foreach(set IN LISTS sets)
  install(EXPORT ${set} NAMESPACE Phalanx:: DESTINATION ${package} COMPONENT development)
endforeach()

install(DIRECTORY ${PHALANX_SDK_HEADERS}/ TYPE INCLUDE COMPONENT development)
configure_package_config_file(cmake/PhalanxConfig.cmake.in PhalanxConfig.cmake
  INSTALL_DESTINATION ${package} PATH_VARS CMAKE_INSTALL_DATADIR NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(PhalanxConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/PhalanxConfig.cmake ${PROJECT_BINARY_DIR}/PhalanxConfigVersion.cmake
  cmake/Dependencies.cmake cmake/ViewerDependencies.cmake client-library/exports.map
  DESTINATION ${package} COMPONENT development)
