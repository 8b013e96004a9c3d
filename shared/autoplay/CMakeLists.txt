# The computer player, for the bots and for the viewer's local opponents.
phalanx_library(autoplay PUBLIC phalanx_client)
