phalanx_library(math)
# Validation keeps honest states from overflowing. This makes a forged one wrap the same way
# everywhere, where it would otherwise be undefined.
target_compile_options(phalanx_math PUBLIC -fwrapv)
