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

/* The bits of a set of units. */
typedef enum {
    BM_IN_PS = 1,
    BM_IN_CYCLES = 2,
    BM_IN_HZ = 4,
    BM_IN_BYTES_PER_SECOND = 8,
    BM_IN_SHARE = 16, /* 1 is the whole */
    BM_IN_ITEMS = 32, /* a count, typed with no unit */
} bm_unit;

/* A figure, or a limit on one. */
typedef struct {
    bm_unit unit;
    double value;
} bm_amount;

/* These take any letter case, and a space before the unit. `what` names the option or key in
 * the message, which suggests the nearest unit. */

/* "4us", "4 µs", "1.5e3 ns" or "1000cycles". */
BM_MUST_CHECK bm_status bm_units_duration(const char *text, const char *what, bm_loc at,
                                          bm_duration *duration, bm_error *err);
/* A time above 0, or a frequency such as "200MHz", which gives its period. */
BM_MUST_CHECK bm_status bm_units_period(const char *text, const char *what, bm_loc at,
                                        bm_zs *period, bm_error *err);
/* "1.5GB/s", "20%", "3" or a duration: whichever of them is in the set `allowed`. */
BM_MUST_CHECK bm_status bm_units_amount(const char *text, unsigned allowed, const char *what,
                                        bm_loc at, bm_amount *amount, bm_error *err);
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

enum { BM_USUAL_FIGURES = 4, BM_ALL_FIGURES = 12 };
/* With its unit, to so many significant figures: 163 cycles, 97.25 MB/s. */
bm_label bm_label_amount(bm_amount amount, int figures);
/* How many figures it takes to print two amounts so that they differ, if they do. */
int bm_label_figures_apart(bm_amount a, bm_amount b);

/* As JSON has it: "cycles", "bytes_per_second". */
const char *bm_unit_name(bm_unit unit);

/* The ending of an English plural. */
static inline const char *bm_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
