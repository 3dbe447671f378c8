/* The registers of rtl/cpu/bm_counters.v, as byte offsets. docs/cpu-counters.md describes them. */
#ifndef BM_COUNTERS_REGS_H
#define BM_COUNTERS_REGS_H

enum {
    BM_COUNTERS_IDENTITY = 0x00,
    BM_COUNTERS_CONTROL = 0x04,
    BM_COUNTERS_SLICE = 0x08,
    BM_COUNTERS_NOW = 0x0c,
    BM_COUNTERS_RUNNING = 0x10,
    BM_COUNTERS_PERIOD = 0x14,
    BM_COUNTERS_LEFT = 0x18,
    BM_COUNTERS_PENDING = 0x1c,
    BM_COUNTERS_PC = 0x20,    /* a word for each thread */
    BM_COUNTERS_COUNT = 0x40, /* a word for each lane */
    BM_COUNTERS_ROUTE = 0x80  /* a word for each island */
};

enum {
    BM_COUNTERS_SIGNATURE = 0xbc01, /* the upper half of IDENTITY */
    BM_COUNTERS_RUN = 1 << 0,       /* in CONTROL */
    BM_COUNTERS_OWNER_SHIFT = 1,
    BM_ROUTE_DRIVE = 0x80, /* in a lane's byte of ROUTE, above the signal */
    BM_ROUTE_PASS = 0x40
};

#endif
