phalanx_library(replay
  PUBLIC phalanx_io phalanx_sim
  PRIVATE phalanx_compress phalanx_libsodium phalanx_proto_replay Threads::Threads)
