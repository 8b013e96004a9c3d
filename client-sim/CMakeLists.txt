phalanx_library(bots MAIN phalanx-client-sim
  PUBLIC phalanx_client phalanx_launch PRIVATE phalanx_compress phalanx_host PkgConfig::httplib)
