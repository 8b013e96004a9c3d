phalanx_library(viewer_app MAIN phalanx-viewer
  PUBLIC phalanx_viewer_panels PRIVATE PkgConfig::glfw PkgConfig::stb)
