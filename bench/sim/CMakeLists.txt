phalanx_program(bench-sim phalanx_launch benchmark::benchmark_main)
add_dependencies(benchmarks bench-sim)
