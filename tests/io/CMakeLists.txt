phalanx_test(io phalanx_io phalanx_text)
