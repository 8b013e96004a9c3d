phalanx_library(assets PUBLIC phalanx_sim PRIVATE phalanx_compress phalanx_io)
target_include_directories(phalanx_assets SYSTEM PRIVATE ${PHALANX_UTFCPP_INCLUDE})
