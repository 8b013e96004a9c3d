# The viewer is left out where its libraries are missing, and nothing else needs them.
add_subdirectory(windows)

pkg_check_modules(gles IMPORTED_TARGET GLOBAL QUIET glesv2)
pkg_check_modules(egl IMPORTED_TARGET GLOBAL QUIET egl)
pkg_check_modules(glfw IMPORTED_TARGET GLOBAL QUIET glfw3)
pkg_check_modules(imgui IMPORTED_TARGET GLOBAL QUIET imgui)
option(PHALANX_VIEWER "Build phalanx-viewer, if its libraries are there" ON)
if(NOT (PHALANX_VIEWER AND gles_FOUND AND egl_FOUND AND glfw_FOUND AND imgui_FOUND))
  message(STATUS "phalanx-viewer is left out: it needs OpenGL ES, EGL, GLFW and Dear ImGui")
  return()
endif()

phalanx_add_folders(. EXCEPT windows)
