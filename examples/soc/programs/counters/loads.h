/* Work for the cores to be measured on. Each call is one round of it. */
#ifndef LOADS_H
#define LOADS_H

#include <stdint.h>

/* Two different programs of several functions, in which time and bus waits are spread differently.
 * A round takes some 20,000 cycles. */
void load_even_program(void);
void load_odd_program(void);

/* Uses the bus hard for the first half of every `period` ticks, and hardly at all for the second.
 */
void load_periodic(uint32_t period);

#endif
