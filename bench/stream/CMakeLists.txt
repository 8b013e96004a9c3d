phalanx_program(stream-odds phalanx_program phalanx_stream)
add_dependencies(benchmarks stream-odds)
