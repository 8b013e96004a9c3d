phalanx_test(sim phalanx_inspect phalanx_program PkgConfig::hwy)
add_subdirectory(animation/motion_matching)
add_subdirectory(script)
