phalanx_library(sim PUBLIC phalanx_state PRIVATE PkgConfig::hwy)
