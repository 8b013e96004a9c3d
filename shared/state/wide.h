#pragma once

// Marks a hot loop over columns. It is compiled a second time for processors with AVX2, and the
// loader picks one. Both come from the same integer source, so they give the same bits.
#if defined(__x86_64__) && defined(__linux__) && defined(__OPTIMIZE__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define PHALANX_WIDE [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define PHALANX_WIDE
#endif
