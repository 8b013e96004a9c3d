phalanx_program(stream-odds phalanx_launch phalanx_stream)
add_dependencies(benchmarks stream-odds)
