phalanx_test(stream phalanx_net phalanx_stream)
