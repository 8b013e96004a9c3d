phalanx_test(stream phalanx_stream)
