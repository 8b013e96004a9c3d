phalanx_test(bake phalanx_bake PkgConfig::stb)
