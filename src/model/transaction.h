/* One transaction of a memory-mapped port, as a decoder gives it and the log keeps it. */
#ifndef BM_MODEL_TRANSACTION_H
#define BM_MODEL_TRANSACTION_H

#include "base/words.h"
#include "busmeter/transactions.h"
#include "model/result.h"

/* How a burst's address moves from beat to beat. */
typedef enum { BM_INCREMENTING, BM_FIXED, BM_WRAPPING } bm_burst;

/* The responses of all protocols. */
typedef enum {
    BM_OKAY,
    BM_EXOKAY,
    BM_ERROR, /* this and those below it are failures */
    BM_SLVERR,
    BM_DECERR,
    BM_RETRY,
    BM_SPLIT,
    BM_RESPONSES
} bm_response;

extern const char *const bm_response_names[BM_RESPONSES];

static inline bool bm_response_is_error(unsigned response)
{
    return response >= BM_ERROR;
}

static inline bm_response bm_error_if(bool failed)
{
    return failed ? BM_ERROR : BM_OKAY;
}

/* Times are cycles of its port's clock. A step that it did not reach, and a field that its port
 * does not have, is BM_UNKNOWN. */
typedef struct {
    uint64_t start; /* its request is first offered */
    uint64_t accepted, first_beat, last_beat;
    uint64_t sent;     /* the slave has the whole request, with any write data that comes ahead */
    uint64_t answered; /* its response is first offered */
    uint64_t end;      /* it completes, or is dropped or withdrawn */
    uint64_t backpressure; /* cycles in which its response waited for the master */
    uint64_t address, id, qos;
    uint64_t bytes; /* that its beats moved */
    uint32_t beats;
    uint32_t size, length; /* as requested: bytes a beat, and beats; 0 if unknown */
    uint8_t outcome;       /* a bm_transaction_outcome */
    uint8_t burst;         /* a bm_burst */
    uint8_t response;      /* a bm_response: the first that failed, or else the last */
    uint8_t owes;          /* a bm_next_move, of one that is open */
    bool write;
    /* For its decoder, and not logged. */
    uint8_t way; /* the direction, or BM_EITHER, by which it was offered */
    uint8_t opcode;
    bool expects_data; /* on a channel of its own */
    bool is_dataless, is_exclusive;
} bm_transaction;

typedef BM_VEC(bm_transaction) bm_transaction_list;

static inline uint64_t bm_transaction_latency(const bm_transaction *transaction)
{
    return transaction->end - transaction->start;
}

/* Both ends belong to it. */
typedef struct {
    uint64_t first, last;
} bm_number_range;

/* The addresses that its request covers; both ends are BM_UNKNOWN if it has no address. */
BM_INLINE bm_number_range bm_transaction_bytes(const bm_transaction *t)
{
    const uint64_t size = BM_MAX(t->size, 1), beats = BM_MAX(t->length ? t->length : t->beats, 1);
    const uint64_t span = t->burst == BM_FIXED ? size : size * beats;
    if (t->address == BM_UNKNOWN)
        return (bm_number_range){BM_UNKNOWN, BM_UNKNOWN};
    /* An unaligned start cuts the first beat short. A size that is no power of two is a count of
     * strobes, and says nothing of alignment. */
    const uint64_t unit = t->burst == BM_WRAPPING ? span : size & (size - 1) ? 1 : size;
    const uint64_t aligned = t->address - bm_remainder(t->address, unit);
    return (bm_number_range){t->burst == BM_WRAPPING ? aligned : t->address,
                             aligned + BM_MIN(span - 1, UINT64_MAX - aligned)};
}

#endif
