phalanx_library(inspect PUBLIC phalanx_sim)
