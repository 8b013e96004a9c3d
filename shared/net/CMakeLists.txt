phalanx_library(net PRIVATE phalanx_libsodium Threads::Threads)
target_include_directories(phalanx_net SYSTEM PRIVATE ${PHALANX_ASIO_INCLUDE})
target_compile_definitions(phalanx_net PRIVATE ASIO_STANDALONE ASIO_NO_DEPRECATED)
if(WIN32)
  # With completion ports, Asio would start a thread to wait on a datagram socket.
  target_compile_definitions(phalanx_net PRIVATE _WIN32_WINNT=0x0601 ASIO_DISABLE_IOCP)
  target_link_libraries(phalanx_net PRIVATE ws2_32 mswsock)
endif()
