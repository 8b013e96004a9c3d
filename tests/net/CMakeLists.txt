phalanx_test(net phalanx_net PkgConfig::sodium)
