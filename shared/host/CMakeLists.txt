phalanx_library(host
  PUBLIC phalanx_assets phalanx_io phalanx_lua phalanx_net phalanx_replay phalanx_stream
  PRIVATE phalanx_compress Threads::Threads)
