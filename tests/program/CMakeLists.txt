phalanx_test(program phalanx_program)
