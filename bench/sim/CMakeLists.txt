phalanx_program(bench-sim phalanx_program benchmark::benchmark_main)
add_dependencies(benchmarks bench-sim)
