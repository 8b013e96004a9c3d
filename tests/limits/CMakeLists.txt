phalanx_python_test(limits refusals)
# A sanitizer reserves far more address space than the cap allows.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set_tests_properties(limits.refusals PROPERTIES DISABLED ON)
endif()
