/* Finds the ports and arbiters of a waveform. Set the first four fields of a zeroed bm_found, and
 * free it at the end whatever happens. */
#ifndef BM_DISCOVER_DISCOVER_H
#define BM_DISCOVER_DISCOVER_H

#include "discover/found.h"

/* From the header: lists the candidates, and asks the wave for their signals. */
BM_MUST_CHECK bm_status bm_discover_names(bm_found *found, bm_error *err);
/* From the values, once the wave is read: settles what names could not, and fills `buses`. */
BM_MUST_CHECK bm_status bm_discover_behaviour(bm_found *found, bm_error *err);
void bm_found_free(bm_found *found);

#endif
