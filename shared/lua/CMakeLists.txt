phalanx_library(lua PUBLIC phalanx_sim PRIVATE phalanx_io PkgConfig::lua)
target_include_directories(phalanx_lua SYSTEM PRIVATE ${PHALANX_UTFCPP_INCLUDE})
