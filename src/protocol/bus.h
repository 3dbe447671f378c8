/* What a decoder sees of a port in one cycle, and the words in which it says what happened.
 *
 * A decoder is called for a run of cycles in which no level changes. If it reports no movement,
 * every cycle of the run is taken to be alike; otherwise it is called again for the next cycle.
 * Runs may be cut anywhere, and no figure may depend on where.
 * protocol/cycle_word.h has a faster way, for a protocol whose cycles are seldom alike. */
#ifndef BM_PROTOCOL_BUS_H
#define BM_PROTOCOL_BUS_H

#include "base/series.h"
#include "model/activity.h"
#include "model/batch.h"
#include "model/breach.h"
#include "protocol/cycle_word.h"
#include "protocol/in_flight.h"
#include "protocol/inherited.h"
#include "protocol/roles.h"

/* Reads and writes each have their own requests and responses, or else share those of reads. */
enum { BM_EITHER = BM_READ };

enum { BM_SURELY_IN_STEP = 16, BM_QUIET_START = 8 };

/* A request that waits to be accepted. */
typedef struct {
    bool up;
    bool write;
    bool taken; /* its transaction is open or over, though the request is still up */
    uint64_t start;
} bm_offer;

/* What may move in a cycle, as the bitmaps that show it. */
enum {
    BM_HANDSHAKE_MADE = 1 << BM_MOVING,
    BM_READ_BEAT = BM_HANDSHAKE_MADE | 1 << BM_READ_BEATS,
    BM_WRITE_BEAT = BM_HANDSHAKE_MADE | 1 << BM_WRITE_BEATS,
    BM_PACKET_END = BM_HANDSHAKE_MADE | 1 << BM_PACKET_ENDS
};

typedef struct bm_bus {
    /* Set once. */
    const struct bm_protocol *protocol;
    bm_roles roles;       /* that the port has */
    uint32_t width_bytes; /* 0 if unknown */
    uint8_t settings[BM_MAX_SETTINGS];
    bool notes_offers; /* see bm_bus_note_offer */
    /* Brings one of `fields` up to date. */
    void (*read)(struct bm_bus *bus, unsigned role);

    /* Set for each call of the decoder. */
    uint64_t cycle;
    uint64_t span; /* cycles in the run; cut to 1 by any movement */
    bm_roles levels, unknown_levels;
    bm_cycle_word *word; /* of a decoder of words, which sets the rest itself; or NULL */
    /* Cleared for it. */
    bool offering;
    unsigned moves;
    /* Outstanding in this cycle, yet neither open nor offered after it; and the writes of those. */
    uint32_t passing, passing_writes;
    unsigned bins;    /* see bm_bin_bit */
    unsigned stalled; /* a bit for each channel */

    /* The owner takes these, and clears them. */
    bm_traffic_counts counts;
    bm_transaction_list ended;
    bm_status failure; /* BM_ERR_MEMORY, or BM_ERR_LIMIT for too many open transactions */

    /* What is in flight. */
    bm_offer offers[BM_DIRECTIONS];
    bm_transaction offered[BM_DIRECTIONS]; /* each request, as bm_bus_note_offer last saw it */
    uint64_t stalled_since[BM_DIRECTIONS]; /* one more than the cycle; 0 if no response waits */
    bm_in_flight open;
    uint32_t open_writes;
    unsigned lasting_bins; /* those that hold until the decoder says otherwise */
    unsigned was_stalled;  /* in the cycle before */
    unsigned released;     /* of those, the ones that need not go on in this */
    bm_transaction spare;  /* stands in after a failure, so that decoders need no check */
    void *state;           /* the protocol's own */

    /* Of the stretch since the recording began or resumed. */
    bool has_been_reset, has_misfits;
    bool has_completed;       /* any transaction or beat, in any stretch */
    bm_inheritance inherited; /* what is left of it */
    uint64_t quiet_until;     /* a request from then on, with nothing before it, inherits nothing */
    /* Transactions in a row that showed no sign of having the wrong response or data. */
    uint32_t in_step[BM_DIRECTIONS];
    uint64_t last_key;   /* of the queue that was last looked at */
    uint64_t orphan_key; /* one more than that of an orphan whose last beat is still to come */
    bm_survey *survey;   /* or NULL */

    /* For the rules, which are judged from one cycle up to another. */
    uint64_t judged_from, judged_to;
    bool judges;
    bm_roles unknown_fields;
    bm_roles unheeded;     /* handshakes that mean nothing in this run, and so may be unknown */
    bm_roles passed_roles; /* are judged for an earlier beat, so their values now say nothing */
    bm_roles ever_known, known_once; /* levels in any cycle; payload at a handshake */
    bm_breaches breaches;

    uint64_t first_word; /* of each field's series: a cycle over 64 */
    struct bm_field {
        uint64_t value, until;   /* its lowest 64 bits, good in the cycles before `until` */
        const bm_series *series; /* if it is not NULL, it is read instead */
        uint32_t strobed;        /* the bytes that strobes select, along with `value` */
        uint32_t bytes_a_bit;    /* of strobes; 0 for any other field */
        uint32_t width, shift;   /* as in bm_signal */
    } fields[BM_MAX_ROLES];
} bm_bus;

/* For the owner. */

/* False when memory runs out. Free it even then. */
BM_MUST_CHECK bool bm_bus_start(bm_bus *bus, const struct bm_protocol *protocol, bm_roles roles,
                                uint32_t width_bytes, void (*read)(bm_bus *bus, unsigned role));
void bm_bus_free(bm_bus *bus);

static inline void bm_bus_begin(bm_bus *bus, uint64_t cycle, uint64_t span)
{
    bus->cycle = cycle;
    bus->span = span;
    bus->offering = false;
    bus->moves = 0;
    bus->passing = bus->passing_writes = 0;
    bus->bins = bus->lasting_bins;
    bus->stalled = 0;
}

/* The port is in reset for this run. */
void bm_bus_reset(bm_bus *bus);
/* The recording begins, or goes on after a gap. The bus uses up the keys of `inherited`. */
void bm_bus_resume(bm_bus *bus, bm_inheritance inherited);

static inline bool bm_offer_waits(const bm_offer *offer)
{
    return offer->up && !offer->taken;
}

/* Transactions that have started and had not ended before this cycle. */
static inline uint32_t bm_bus_outstanding(const bm_bus *bus)
{
    return bus->open.count + bus->passing + bm_offer_waits(&bus->offers[BM_READ]) +
           bm_offer_waits(&bus->offers[BM_WRITE]);
}

/* Reads a request that was first offered in this cycle and now waits, so that it has its address
 * even if it is never accepted. */
void bm_bus_note_offer(bm_bus *bus, unsigned direction);
/* Sets the levels to those of this cycle of the word. */
void bm_bus_see_levels(bm_bus *bus);
/* Appends all that has started and not ended, oldest first. False when memory runs out. */
BM_MUST_CHECK bool bm_bus_list_open(const bm_bus *bus, bm_transaction_list *list);

/* For a decoder: the port's signals. */

static inline bool bm_bus_has(const bm_bus *bus, unsigned role)
{
    return bus->roles >> role & 1;
}

static inline bool bm_bus_high(const bm_bus *bus, unsigned role)
{
    return bus->levels >> role & 1;
}

static inline bool bm_bus_valid(const bm_bus *bus, const bm_channel *channel)
{
    return (bus->levels & channel->valid) == channel->valid;
}

static inline bool bm_bus_ready(const bm_bus *bus, const bm_channel *channel)
{
    return (bus->levels & (channel->ready | channel->wait)) == channel->ready;
}

static inline bool bm_bus_passes(const bm_bus *bus, const bm_channel *channel)
{
    return bm_bus_valid(bus, channel) && bm_bus_ready(bus, channel);
}

BM_INLINE const bm_series *bm_bus_series(const bm_bus *bus, unsigned role)
{
    return &bus->fields[role].series[bus->cycle / 64 - bus->first_word];
}

/* Of a role that the port has. */
BM_INLINE uint64_t bm_bus_read(bm_bus *bus, unsigned role)
{
    if (bus->fields[role].series)
        return bm_series_at(bm_bus_series(bus, role), bus->cycle);
    if (BM_UNLIKELY(bus->cycle >= bus->fields[role].until))
        bus->read(bus, role);
    return bus->fields[role].value;
}

BM_INLINE uint64_t bm_bus_field(bm_bus *bus, unsigned role, uint64_t absent)
{
    return bm_bus_has(bus, role) ? bm_bus_read(bus, role) : absent;
}

/* The next cycle in which a field that was just read may change; UINT64_MAX if it is absent. */
BM_INLINE uint64_t bm_bus_steady_until(const bm_bus *bus, unsigned role)
{
    const struct bm_field *field = &bus->fields[role];
    if (field->series)
        return bm_series_until(bm_bus_series(bus, role), bus->cycle);
    return bm_bus_has(bus, role) ? field->until : UINT64_MAX;
}

/* Of any role that the port has, as a waveform viewer would show it. */
uint64_t bm_bus_value(bm_bus *bus, unsigned role);

/* Ends the run before a field that was just read may change. */
static inline void bm_bus_keep_steady(bm_bus *bus, unsigned role)
{
    const uint64_t until = bm_bus_steady_until(bus, role);
    bus->span = BM_MIN(bus->span, until - bus->cycle);
}

/* The bytes that a role's strobes select. */
BM_INLINE uint32_t bm_bus_strobed_or(bm_bus *bus, unsigned role, uint32_t absent)
{
    if (!bm_bus_has(bus, role))
        return absent;
    const struct bm_field *field = &bus->fields[role];
    const uint64_t bits = bm_bus_read(bus, role);
    return field->series ? bm_count_ones(bits) * field->bytes_a_bit : field->strobed;
}

/* All of the bus's, if there are none. */
BM_INLINE uint32_t bm_bus_strobed(bm_bus *bus, unsigned role)
{
    return bm_bus_strobed_or(bus, role, bus->width_bytes);
}

/* The bytes that a role gives as a power of two; the bus's width if there is none. */
BM_INLINE uint32_t bm_bus_sized(bm_bus *bus, unsigned role)
{
    return bm_bus_has(bus, role) ? UINT32_C(1) << (bm_bus_read(bus, role) & 31) : bus->width_bytes;
}

/* For a decoder: what happened. `direction` may be BM_EITHER. */

static inline void bm_bus_move(bm_bus *bus, unsigned moves)
{
    bus->moves |= moves;
    bus->span = 1;
}

/* The bit of `bins` for a direction's bin. Only stalls and pauses are the decoder's to set. */
static inline unsigned bm_bin_bit(bool write, bm_bin bin)
{
    return 1u << (8 * write + bin);
}

static inline void bm_bus_put_in(bm_bus *bus, bool write, bm_bin bin, bool fits)
{
    bus->bins |= fits ? bm_bin_bit(write, bin) : 0;
}

/* Says whether a direction's sender owes data, from this cycle until it is said again. */
static inline void bm_bus_pause(bm_bus *bus, bool write, bool owes)
{
    const unsigned bit = bm_bin_bit(write, BM_BIN_PAUSED);
    bus->lasting_bins = (bus->lasting_bins & ~bit) | (owes ? bit : 0);
    bus->bins |= bus->lasting_bins;
}

/* Says that a channel is stalled in this run, so that in the next cycle its payload must be the
 * same and, if it has a ready or a wait, it must still be valid. */
static inline void bm_bus_hold(bm_bus *bus, unsigned channel, bool stalled)
{
    bus->stalled |= (unsigned)stalled << channel;
}

/* Whether what a valid channel carries is new in this cycle. */
static inline bool bm_bus_is_new(const bm_bus *bus, unsigned channel)
{
    return !(bus->was_stalled >> channel & 1);
}

void bm_bus_withdraw(bm_bus *bus, unsigned direction);

/* Says whether a request is up. It starts a transaction when it rises, and withdraws it if it
 * falls before it is accepted. */
static inline bool bm_bus_offer(bm_bus *bus, unsigned direction, bool up, bool write)
{
    bm_offer *offer = &bus->offers[direction];
    if (up) {
        offer->start = offer->up ? offer->start : bus->cycle;
        offer->write = write;
        bus->offering = offer->up = true;
    } else if (BM_UNLIKELY(offer->up)) {
        bm_bus_withdraw(bus, direction);
    }
    return up;
}

/* Notes whether the channel's response waits for the master. Call it after handling that. */
static inline void bm_bus_watch_response(bm_bus *bus, unsigned direction, const bm_channel *channel)
{
    uint64_t *since = &bus->stalled_since[direction];
    const bool waits = bm_bus_valid(bus, channel) && !bm_bus_ready(bus, channel);
    *since = !waits ? 0 : *since ? *since : bus->cycle + 1;
}

/* Opens the request as a transaction, behind the others with this direction and ID, and lowers it.
 * Pointers to transactions hold until the next call of this. */
bm_transaction *bm_bus_accept(bm_bus *bus, unsigned direction, uint64_t id);

/* Whether the queue that was last looked at owes a response to a request before the recording, or
 * may owe the rest of one. */
bool bm_bus_is_inherited(const bm_bus *bus);

/* The transaction that the next response with this ID is for; NULL if the recording has none. */
static inline bm_transaction *bm_bus_oldest(bm_bus *bus, unsigned direction, uint64_t id)
{
    bus->last_key = bm_in_flight_key(direction, id);
    if (BM_UNLIKELY(bus->inherited.keys.count | bus->orphan_key) && bm_bus_is_inherited(bus))
        return NULL;
    return bm_in_flight_oldest(&bus->open, bus->last_key);
}

static inline void bm_transaction_add_beat(bm_transaction *transaction, uint64_t cycle,
                                           uint64_t bytes)
{
    transaction->first_beat = BM_MIN(transaction->first_beat, cycle);
    transaction->last_beat = cycle;
    transaction->beats++;
    transaction->bytes += bytes;
}

/* Data moves, for a transaction or, if that is NULL, for none. */
static inline void bm_bus_beat(bm_bus *bus, bm_transaction *transaction, bool write, uint64_t bytes)
{
    bm_bus_move(bus, write ? BM_WRITE_BEAT : BM_READ_BEAT);
    bus->counts.beats[write]++;
    bus->counts.bytes[write] += bytes;
    if (transaction)
        bm_transaction_add_beat(transaction, bus->cycle, bytes);
}

/* A response, or one beat of it, passes. `transaction` is the oldest of its ID, or NULL for an
 * orphan; the last beat ends it. */
void bm_bus_respond(bm_bus *bus, unsigned direction, bm_transaction *transaction,
                    bm_response response, bool last);
/* The same for a response that carries the transaction's one beat. */
void bm_bus_complete(bm_bus *bus, bm_transaction *transaction, bm_response response);

/* Ends the oldest transaction of an ID with no response, or all that is in flight. */
void bm_bus_drop(bm_bus *bus, bm_transaction *transaction);
void bm_bus_drop_all(bm_bus *bus);
/* The same for one that the slave turns down in this cycle, to be tried again. */
void bm_bus_retry(bm_bus *bus, bm_transaction *transaction);

#endif
