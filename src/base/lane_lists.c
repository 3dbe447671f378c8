#include "base/lane_lists.h"

#define LANE_BITS 8
#define LANE(n) (n)
#define PAIR_BITS 16
#define PAIR(n) (0x0100 + 0x0202 * (n))

#define ITEM(kind, set, n)                                                                         \
    ((bm_u128)((set) >> (n)&1) * kind(n) << kind##_BITS * BM_BIT_COUNT((set) & ((1 << (n)) - 1)))
#define LIST(k, s)                                                                                 \
    (ITEM(k, s, 0) | ITEM(k, s, 1) | ITEM(k, s, 2) | ITEM(k, s, 3) | ITEM(k, s, 4) |               \
     ITEM(k, s, 5) | ITEM(k, s, 6) | ITEM(k, s, 7))
#define LISTS_4(k, s) LIST(k, s), LIST(k, (s) + 1), LIST(k, (s) + 2), LIST(k, (s) + 3)
#define LISTS_16(k, s) LISTS_4(k, s), LISTS_4(k, (s) + 4), LISTS_4(k, (s) + 8), LISTS_4(k, (s) + 12)
#define LISTS_64(k, s)                                                                             \
    LISTS_16(k, s), LISTS_16(k, (s) + 16), LISTS_16(k, (s) + 32), LISTS_16(k, (s) + 48)
#define LISTS(k) LISTS_64(k, 0), LISTS_64(k, 64), LISTS_64(k, 128), LISTS_64(k, 192)

const uint64_t bm_lane_lists[256] = {LISTS(LANE)};
const bm_u128 bm_pair_lists[256] = {LISTS(PAIR)};
