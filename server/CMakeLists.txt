phalanx_library(server MAIN phalanx-server
  PUBLIC phalanx_launch PRIVATE phalanx_host phalanx_join phalanx_relay PkgConfig::httplib OpenSSL::SSL prometheus-cpp::core)
