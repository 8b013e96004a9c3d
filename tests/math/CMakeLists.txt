phalanx_test(math phalanx_math)
