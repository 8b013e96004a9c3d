phalanx_library(tools MAIN phalanx
  PUBLIC phalanx_inspect phalanx_launch PRIVATE phalanx_bake phalanx_host phalanx_replay pugixml::pugixml)
