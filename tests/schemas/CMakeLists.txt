phalanx_python_test(schemas frozen FLATC=${PHALANX_FLATC})
