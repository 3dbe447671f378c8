/* What the processor can do. */
#ifndef BM_BASE_CPUS_H
#define BM_BASE_CPUS_H

#include <stdbool.h>

/* What a function with such a mark may use: the AVX2 of Haswell, Zen and later, and the AVX-512 of
 * Ice Lake, Zen 4 and later. */
#if defined(__x86_64__)
#define BM_AVX2 BM_TARGET("avx2,bmi,bmi2,lzcnt,popcnt")
#define BM_AVX512                                                                                  \
    BM_TARGET(                                                                                     \
        "avx512f,avx512vl,avx512bw,avx512cd,avx512dq,avx512vbmi,avx512vbmi2,avx512vpopcntdq,bmi,"  \
        "bmi2,popcnt")
#else
#define BM_AVX2
#define BM_AVX512
#endif

/* Whether such a function may run. BUSMETER_NO_AVX512 in the environment says no to the second. */
bool bm_cpu_has_avx2(void);
bool bm_cpu_has_avx512(void);

#endif
