#include "loads.h"

#include "soc.h"

#define OWN_FRAME __attribute__((noinline))

enum { WORDS = 512 };

static volatile uint32_t table[2][WORDS], result[2];

static inline uint32_t scramble(uint32_t value)
{
    value ^= value << 7;
    return value ^ value >> 9;
}

static OWN_FRAME void sum_table(void)
{
    uint32_t sum = 0;
    for (unsigned i = 0; i < WORDS; i++)
        sum += table[0][i];
    result[0] = sum;
}

static OWN_FRAME void hash_counter(void)
{
    uint32_t hash = result[0];
    for (uint32_t i = 0; i < 700; i++)
        hash = scramble(hash + i);
    result[0] = hash;
}

static OWN_FRAME void fill_table(void)
{
    for (unsigned i = 0; i < WORDS; i++)
        table[0][i] = i;
}

static OWN_FRAME void reverse_table(void)
{
    for (unsigned i = 0; i < WORDS / 2; i++) {
        const uint32_t low = table[0][i];
        table[0][i] = table[0][WORDS - 1 - i];
        table[0][WORDS - 1 - i] = low;
    }
}

void load_even_program(void)
{
    sum_table();
    hash_counter();
    fill_table();
    reverse_table();
}

static OWN_FRAME void copy_table(void)
{
    for (unsigned i = 0; i < WORDS; i++)
        table[1][i] = table[0][i];
}

static OWN_FRAME void divide_down(void)
{
    uint32_t sum = result[1];
    for (uint32_t i = 1; i < 90; i++)
        sum += 0x7fffffff / (i + (sum & 15));
    result[1] = sum;
}

static OWN_FRAME void find_largest(void)
{
    uint32_t largest = 0;
    for (unsigned i = 0; i < WORDS; i++) {
        const uint32_t value = scramble(table[1][i]);
        if (value > largest)
            largest = value;
    }
    result[1] = largest;
}

void load_odd_program(void)
{
    copy_table();
    divide_down();
    find_largest();
}

static inline bool before(uint32_t tick)
{
    return (int32_t)(SOC_TIMER->ticks - tick) < 0;
}

void load_periodic(uint32_t period)
{
    volatile uint32_t *words = table[soc_core()];
    const uint32_t now = SOC_TIMER->ticks;
    const uint32_t start = now - now % period;
    while (before(start + period / 2))
        for (unsigned i = 0; i < 8; i++)
            words[i] += i;
    while (before(start + period))
        for (unsigned i = 0; i < 24; i++)
            __asm__ volatile("nop");
}
