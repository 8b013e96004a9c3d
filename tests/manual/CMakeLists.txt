phalanx_python_test(manual pages)
