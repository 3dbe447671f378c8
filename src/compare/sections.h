/* The parts of a saved result. Each function takes the top-level object and fills in its loader's
 * result; a section that is absent is left empty. */
#ifndef BM_COMPARE_SECTIONS_H
#define BM_COMPARE_SECTIONS_H

#include "compare/node.h"

/* The warnings, findings, ports and arbiters. */
void bm_load_buses(const bm_node *top);
/* After the buses. */
void bm_load_chip(const bm_node *top);
void bm_load_cpu(const bm_node *top);
void bm_load_trace(const bm_node *top);

#endif
