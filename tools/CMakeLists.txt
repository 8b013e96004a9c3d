phalanx_library(tools MAIN phalanx
  PUBLIC phalanx_inspect phalanx_program PRIVATE phalanx_bake phalanx_host phalanx_replay pugixml::pugixml)
