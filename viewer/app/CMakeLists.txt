phalanx_program(phalanx-viewer phalanx_viewer_panels PkgConfig::glfw PkgConfig::stb)
install(TARGETS phalanx-viewer)
