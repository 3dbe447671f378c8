/* Critical sections under nested interrupts, on both cores. With an argument other than 0, the
 * clock changes in the middle of sections. */
#include "soc.h"
#include "soc_cpu.h"

enum { ROUNDS = 40, UNDIVIDED = 256 };

static volatile uint32_t scratch;
static volatile bool core1_done;

static void work(uint32_t steps)
{
    for (uint32_t i = 0; i < steps; i++)
        scratch += i;
}

static void run_sections(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        soc_dispatch_disable();
        work(50 + round * 37 % 200);
        if (soc_argument() && soc_core() == 0 && round % 5 == 0)
            soc_set_divider(UNDIVIDED * (1 + round % 3));
        soc_dispatch_disable();
        work(40);
        soc_dispatch_enable();
        soc_dispatch_enable();
        work(150);

        /* This is what delays an interrupt most. */
        soc_interrupts_off();
        work(round * 53 % 100);
        soc_interrupts_on();
    }
}

void main_core1(void)
{
    soc_cpu_start();
    run_sections();
    core1_done = true;
}

int main(void)
{
    soc_cpu_start();
    run_sections();
    while (!core1_done)
        work(10);
    soc_set_divider(UNDIVIDED);
    soc_cpu_finish();
    return 0;
}
