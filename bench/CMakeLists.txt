find_package(benchmark CONFIG REQUIRED)

add_custom_target(benchmarks)
phalanx_add_folders(.)
