phalanx_library(assets PUBLIC phalanx_sim PRIVATE phalanx_compress)
