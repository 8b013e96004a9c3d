phalanx_program(phalanx-scorecard scorecard_cases phalanx_program PkgConfig::stb)
target_compile_definitions(phalanx-scorecard PRIVATE PHALANX_TEST_DATA="${PHALANX_TEST_DATA}")
