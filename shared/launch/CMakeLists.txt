phalanx_library(launch
  PUBLIC phalanx_assets phalanx_program phalanx_sim PRIVATE phalanx_bake phalanx_replay)
