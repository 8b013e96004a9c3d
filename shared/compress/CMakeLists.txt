phalanx_library(compress PRIVATE PkgConfig::lz4 PkgConfig::zstd)
