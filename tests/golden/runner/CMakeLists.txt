# scripts/cross.sh builds this for every other target. It is here so that it is always compiled.
phalanx_program(golden_runner phalanx_sim PkgConfig::hwy)
set_target_properties(golden_runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
