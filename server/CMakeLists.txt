phalanx_library(server MAIN phalanx-server
  PUBLIC phalanx_launch PRIVATE phalanx_host PkgConfig::httplib OpenSSL::SSL prometheus-cpp::core)
