phalanx_library(libsodium PUBLIC PkgConfig::sodium)
