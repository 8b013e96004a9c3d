phalanx_program(train-contexts phalanx_launch phalanx_stream)
add_dependencies(benchmarks train-contexts)
