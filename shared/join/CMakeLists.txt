# Joins a server through its HTTP interface, for the bots and the viewer.
phalanx_library(join PUBLIC phalanx_io phalanx_net PRIVATE phalanx_program PkgConfig::httplib)
