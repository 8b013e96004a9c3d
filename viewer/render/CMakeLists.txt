phalanx_library(viewer_render
  PUBLIC phalanx_io phalanx_scene phalanx_viewer_windows glm::glm PkgConfig::gles
  PRIVATE PkgConfig::egl)
target_compile_definitions(phalanx_viewer_render PRIVATE EGL_NO_X11)

# The shaders are compiled into the program as text.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_shaders.cc)
add_custom_command(OUTPUT ${embedded} DEPENDS ${shaders} embed_shaders.cmake
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_shaders.cmake)
target_sources(phalanx_viewer_render PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
