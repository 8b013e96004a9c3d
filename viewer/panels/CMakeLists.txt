phalanx_library(viewer_panels PUBLIC phalanx_viewer_play PkgConfig::imgui)
