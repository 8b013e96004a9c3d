phalanx_library(scene PUBLIC phalanx_client)
