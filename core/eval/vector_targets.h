#pragma once

// Include this before Highway. It then compiles vector code for AVX-512, for AVX2 and for the
// baseline, which on Arm has NEON.
#define HWY_DISABLED_TARGETS ~(HWY_AVX3 | HWY_AVX2 | HWY_SSSE3 | HWY_NEON_WITHOUT_AES | HWY_EMU128)
