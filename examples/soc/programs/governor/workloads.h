/* Traffic that is paced by the undivided clock, so that it asks the same of any bus clock. */
#ifndef WORKLOADS_H
#define WORKLOADS_H

#include <stdbool.h>
#include <stdint.h>

/* Plays workload `index` to its end. Gives false if there is no such workload. */
bool workload_play(uint32_t index);

#endif
