/* Lets any CPU take a consistent copy of figures that one writer keeps changing, without ever
 * making the writer wait. A reader must not interrupt the writer, or it would wait for ever. */
#ifndef BM_SEQUENCE_H
#define BM_SEQUENCE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    volatile uint32_t changes; /* odd while one is under way */
} bm_sequence;

static inline void bm_sequence_begin_change(bm_sequence *sequence)
{
    sequence->changes++;
    atomic_thread_fence(memory_order_release);
}

static inline void bm_sequence_end_change(bm_sequence *sequence)
{
    atomic_thread_fence(memory_order_release);
    sequence->changes++;
}

static inline uint32_t bm_sequence_begin_copy(const bm_sequence *sequence)
{
    const uint32_t changes = sequence->changes;
    atomic_thread_fence(memory_order_acquire);
    return changes;
}

/* Whether the copy met a change, and must be made again. */
static inline bool bm_sequence_torn(const bm_sequence *sequence, uint32_t begun)
{
    atomic_thread_fence(memory_order_acquire);
    return (begun & 1) || sequence->changes != begun;
}

#endif
