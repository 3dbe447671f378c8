#include "workloads.h"

#include "soc.h"

enum { TICKS_PER_US = SOC_TICK_HZ / 1000000, MAX_PHASES = 5 };
enum { FRAME_WORDS = 4096, MAX_COPY_WORDS = 4096, DMA_POLL_TICKS = 5 * TICKS_PER_US };

typedef struct {
    uint16_t length_us;     /* 0 ends the workload */
    uint16_t pace;          /* pixel clocks per word; 0 turns the display off */
    uint16_t copy_words;    /* of each DMA copy; 0 for none */
    uint16_t copy_every_us; /* each copy starts at a random time in the first half of its turn */
    uint16_t burst;         /* words in one tenure of the DMA engine */
} phase;

/* A steady phase has no copies or many small ones. In a bursty one, a copy saturates the bus for
 * longer than the display's queue lasts. In an idle one, both are off. */
static const phase workloads[][MAX_PHASES] = {
    /* player */
    {
        {.length_us = 1500, .pace = 3},
        {.length_us = 2400, .pace = 3, .copy_words = 3000, .copy_every_us = 800, .burst = 8},
        {.length_us = 1500},
        {.length_us = 600, .pace = 4},
    },
    /* camera */
    {
        {.length_us = 1200},
        {.length_us = 2000, .pace = 5, .copy_words = 64, .copy_every_us = 40, .burst = 4},
        {.length_us = 2100, .pace = 4, .copy_words = 4000, .copy_every_us = 700, .burst = 12},
        {.length_us = 700},
    },
    /* desktop */
    {
        {.length_us = 1600, .pace = 6},
        {.length_us = 1000},
        {.length_us = 500, .pace = 3},
        {.length_us = 2000, .pace = 3, .copy_words = 2000, .copy_every_us = 400, .burst = 6},
        {.length_us = 900},
    },
    /* game */
    {
        {.length_us = 1000, .pace = 4, .copy_words = 32, .copy_every_us = 50, .burst = 8},
        {.length_us = 1800, .pace = 4, .copy_words = 3500, .copy_every_us = 600, .burst = 10},
        {.length_us = 1400},
        {.length_us = 800, .pace = 3},
        {.length_us = 1000, .pace = 3, .copy_words = 2500, .copy_every_us = 500, .burst = 8},
    },
    /* browser */
    {
        {.length_us = 1300, .pace = 5},
        {.length_us = 1950, .pace = 3, .copy_words = 2800, .copy_every_us = 650, .burst = 9},
        {.length_us = 1750},
        {.length_us = 1000, .pace = 4, .copy_words = 48, .copy_every_us = 100, .burst = 6},
    },
    /* navigator: the governor and its settings were chosen without it */
    {
        {.length_us = 900, .pace = 4},
        {.length_us = 1650, .pace = 3, .copy_words = 3200, .copy_every_us = 550, .burst = 7},
        {.length_us = 1200, .pace = 5, .copy_words = 40, .copy_every_us = 60, .burst = 5},
        {.length_us = 1550},
        {.length_us = 700, .pace = 4, .copy_words = 3800, .copy_every_us = 700, .burst = 11},
    },
};

static uint32_t screen[FRAME_WORDS], source[MAX_COPY_WORDS], destination[MAX_COPY_WORDS];

static uint32_t random_below(uint32_t limit)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

/* No copy is ever dropped: a bus that is too slow makes the run longer. */
static void wait_for_dma(void)
{
    while (SOC_DMA->words != 0)
        soc_sleep_until(SOC_TIMER->ticks + DMA_POLL_TICKS);
}

static void make_copies(const phase *part, uint32_t start, uint32_t end)
{
    const uint32_t every = part->copy_every_us * (uint32_t)TICKS_PER_US;
    for (uint32_t turn = start; turn < end; turn += every) {
        soc_sleep_until(turn + random_below(every / 2));
        wait_for_dma();
        SOC_DMA->burst = part->burst;
        soc_dma_copy(destination, source, part->copy_words);
    }
}

static void play_phase(const phase *part, uint32_t start, uint32_t end)
{
    if (part->pace)
        soc_display_start(screen, FRAME_WORDS, part->pace, 0);
    else
        SOC_DISPLAY->enable = 0;
    if (part->copy_words)
        make_copies(part, start, end);
    soc_sleep_until(end);
}

bool workload_play(uint32_t index)
{
    if (index >= sizeof workloads / sizeof *workloads)
        return false;

    uint32_t start = 0;
    for (unsigned i = 0; i < MAX_PHASES && workloads[index][i].length_us; i++) {
        const phase *part = &workloads[index][i];
        const uint32_t end = start + part->length_us * (uint32_t)TICKS_PER_US;
        play_phase(part, start, end);
        start = end;
    }
    wait_for_dma();
    SOC_DISPLAY->enable = 0;
    return true;
}
