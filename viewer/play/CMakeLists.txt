phalanx_library(viewer_play
  PUBLIC phalanx_program phalanx_viewer_render
  PRIVATE phalanx_host phalanx_lua phalanx_replay PkgConfig::httplib)
# It joins a server as the bots do, and its opponents are theirs.
set(borrowed ${PROJECT_SOURCE_DIR}/client-sim/matchmaker.cc ${PROJECT_SOURCE_DIR}/client-sim/tactics.cc)
target_sources(phalanx_viewer_play PRIVATE ${borrowed})
set_source_files_properties(${borrowed} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
