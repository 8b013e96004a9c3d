# Joins a server through its HTTP interface, for the bots, the viewer and relays.
phalanx_library(join PUBLIC phalanx_io phalanx_net PRIVATE phalanx_program OpenSSL::SSL)
target_include_directories(phalanx_join SYSTEM PRIVATE ${PHALANX_BEAST_INCLUDE})
set_source_files_properties(http_client.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
