/* Every compiler extension that the project uses. */
#ifndef BM_BASE_COMPILER_H
#define BM_BASE_COMPILER_H

#include <stdint.h>

#define BM_MUST_CHECK __attribute__((warn_unused_result))
#define BM_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define BM_INLINE static inline __attribute__((always_inline))
#define BM_UNROLL _Pragma("GCC unroll 8")
#define BM_UNROLL_ALL _Pragma("GCC unroll 64")
#define BM_NO_INLINE __attribute__((noinline))
#define BM_TARGET(features) __attribute__((target(features)))
#define BM_CPU_HAS(feature) __builtin_cpu_supports(feature)
/* A function that counts or shifts many bits gets a twin for Haswell, Zen and later, and the loader
 * chooses. That takes glibc and GCC 12, and runs before TSan is ready. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define BM_PER_CPU __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define BM_PER_CPU
#endif
#define BM_PREFETCH(address) __builtin_prefetch(address)
/* For a stream of reads; it may be past their end. */
#define BM_PREFETCH_AHEAD(address)                                                                 \
    __builtin_prefetch(                                                                            \
        (const void *)((uintptr_t)(address) + 1024)) /* NOLINT(performance-no-int-to-ptr) */
#define BM_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define BM_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Of a 64-bit word; the first two need a word that is not 0. */
#define BM_LOWEST_BIT(word) ((unsigned)__builtin_ctzll(word))
#define BM_HIGHEST_BIT(word) (63u - (unsigned)__builtin_clzll(word))
#define BM_BIT_COUNT(word) ((unsigned)__builtin_popcountll(word))
#define BM_SWAP_BYTES(word) __builtin_bswap64(word)
#define BM_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

__extension__ typedef unsigned __int128 bm_u128;

#define BM_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define BM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BM_MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
