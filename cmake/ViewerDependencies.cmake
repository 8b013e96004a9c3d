# The viewer's libraries, which may be missing. The installed package reads this file too.

pkg_check_modules(gles IMPORTED_TARGET GLOBAL QUIET glesv2)
pkg_check_modules(egl IMPORTED_TARGET GLOBAL QUIET egl)
pkg_check_modules(glfw IMPORTED_TARGET GLOBAL QUIET glfw3)
pkg_check_modules(imgui IMPORTED_TARGET GLOBAL QUIET imgui)
if(gles_FOUND AND egl_FOUND AND glfw_FOUND AND imgui_FOUND)
  set(PHALANX_VIEWER_LIBRARIES_FOUND ON)
endif()
