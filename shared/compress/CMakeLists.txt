phalanx_library(compress PRIVATE PkgConfig::zstd)
