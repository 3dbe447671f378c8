/* Quantities with units, as people type them and read them. */
#ifndef BM_BASE_UNITS_H
#define BM_BASE_UNITS_H

#include "base/error.h"

#include <stdbool.h>

/* A time in zeptoseconds (1e-21 s), the finest unit that a waveform can have. */
typedef bm_u128 bm_zs;
#define BM_ZS_PER_PS ((bm_zs)1000000000)
#define BM_ZS_PER_NS (BM_ZS_PER_PS * 1000)
#define BM_ZS_PER_SECOND (BM_ZS_PER_NS * 1000000000)

typedef struct {
    enum { BM_UNSET, BM_TIME, BM_CYCLES } kind;
    bm_zs time;
    uint64_t cycles;
} bm_duration;

/* These take any letter case, and a space before the unit. `what` names the option or key in
 * the message, which suggests the nearest unit. */

/* "4us", "4 µs", "1.5e3 ns" or "1000cycles". */
BM_MUST_CHECK bm_status bm_units_duration(const char *text, const char *what, bm_loc at,
                                          bm_duration *duration, bm_error *err);
/* A time above 0, or a frequency such as "200MHz", which gives its period. */
BM_MUST_CHECK bm_status bm_units_period(const char *text, const char *what, bm_loc at,
                                        bm_zs *period, bm_error *err);
/* Decimal or 0x hexadecimal, with optional '_' between digits. */
BM_MUST_CHECK bm_status bm_units_integer(const char *text, const char *what, bm_loc at,
                                         uint64_t *value, bm_error *err);

/* Short text returned by value, so that it can be an argument of printf. */
typedef struct {
    char text[32];
} bm_label;

bm_label bm_label_of(const char *format, ...) BM_PRINTF(1, 2);
bm_label bm_label_count(uint64_t count);                /* 12,345 */
bm_label bm_label_number(double value);                 /* three figures: 1.23, 12.3, 1,234 */
bm_label bm_label_time(uint64_t ps);                    /* a length, three figures: 12.4 us */
bm_label bm_label_moment(uint64_t ps);                  /* a place in a dump, exact: 12.405 us */
bm_label bm_label_hz(double hz);                        /* 156.2 MHz */
bm_label bm_label_share(uint64_t part, uint64_t whole); /* 46%, 0.3%, <0.1%; "-" of nothing */

/* The ending of an English plural. */
static inline const char *bm_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
