/* The system's two cores as one node: its events, its interrupts and its records. */
#ifndef SOC_NODE_H
#define SOC_NODE_H

#include "cpu/bm_node.h"

enum { SOC_IRQ_SAMPLE = 24, SOC_IRQ_SLICE = 25 }; /* only core 0 has the second */

extern bm_node soc_node;

/* On core 0. Ends the program, with the reason, if the setup is refused. */
void soc_node_start(const bm_node_setup *setup);
/* Sends the samples, once there are enough to be worth a frame. */
void soc_node_poll(void);
/* Sends the program's build ID, the samples and the counts so far. */
void soc_node_send(void);

#endif
