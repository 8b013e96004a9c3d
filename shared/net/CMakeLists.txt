phalanx_library(net PRIVATE PkgConfig::sodium phalanx_asio)
