# The viewer is left out where its libraries are missing, and nothing else needs them.
add_subdirectory(windows)

include(${PROJECT_SOURCE_DIR}/cmake/ViewerDependencies.cmake)
option(PHALANX_VIEWER "Build phalanx-viewer, if its libraries are there" ON)
if(NOT (PHALANX_VIEWER AND PHALANX_VIEWER_LIBRARIES_FOUND))
  message(STATUS "phalanx-viewer is left out: it needs OpenGL ES, EGL, GLFW and Dear ImGui")
  return()
endif()

phalanx_add_folders(. EXCEPT windows)
