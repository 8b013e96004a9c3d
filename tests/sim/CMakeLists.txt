phalanx_test(sim phalanx_program PkgConfig::hwy)
