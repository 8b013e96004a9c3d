phalanx_library(viewer_windows)
target_include_directories(phalanx_viewer_windows PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
