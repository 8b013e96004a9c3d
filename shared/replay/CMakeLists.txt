phalanx_library(replay
  PUBLIC phalanx_io phalanx_sim
  PRIVATE phalanx_compress phalanx_proto_replay PkgConfig::sodium Threads::Threads)
