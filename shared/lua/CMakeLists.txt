phalanx_library(lua PUBLIC phalanx_sim PRIVATE phalanx_io PkgConfig::lua)
