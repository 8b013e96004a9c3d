phalanx_library(server MAIN phalanx-server
  PUBLIC phalanx_program PRIVATE phalanx_host PkgConfig::httplib prometheus-cpp::core)
