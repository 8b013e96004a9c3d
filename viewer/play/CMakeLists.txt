# It joins a server as the bots do, and its opponents are theirs.
phalanx_library(viewer_play
  PUBLIC phalanx_inspect phalanx_launch phalanx_viewer_render
  PRIVATE phalanx_bots phalanx_host phalanx_lua phalanx_replay)
