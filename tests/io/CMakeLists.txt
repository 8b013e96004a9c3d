phalanx_test(io phalanx_io)
