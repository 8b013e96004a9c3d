phalanx_library(math)
# Validation keeps honest states from overflowing. This makes a forged one wrap the same way
# everywhere, where it would otherwise be undefined.
target_compile_options(phalanx_math PUBLIC -fwrapv)
if(MINGW)
  # GCC spills AVX registers as if the stack were aligned for them, and on Windows it is not.
  target_compile_options(phalanx_math PUBLIC -Wa,-muse-unaligned-vector-move)
endif()
