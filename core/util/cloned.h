#pragma once

// Marks a hot function to be compiled twice, for the baseline and for processors with AVX2 and BMI,
// with all that it calls inlined; the loader picks one. Sanitizers start too late for that.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define ALEA_CLONED [[gnu::flatten, gnu::target_clones("default", "arch=x86-64-v3")]]
#else
#define ALEA_CLONED
#endif
