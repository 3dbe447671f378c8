/* Applies the configuration to the candidates that names alone gave. */
#ifndef BM_DISCOVER_CONFIGURE_H
#define BM_DISCOVER_CONFIGURE_H

#include "discover/found.h"

BM_MUST_CHECK bm_status bm_configure(bm_found *found, bm_error *err);

#endif
