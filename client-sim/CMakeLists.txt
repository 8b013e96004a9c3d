phalanx_library(bots MAIN phalanx-client-sim
  PUBLIC phalanx_autoplay phalanx_join phalanx_launch PRIVATE phalanx_compress)
