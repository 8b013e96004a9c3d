phalanx_test(matching phalanx_program phalanx_stream PkgConfig::hwy)
target_sources(matching_test PRIVATE ../sim/battle.cc)
