/* The system's one capture, which leaves through the UART. */
#ifndef SOC_CAPTURE_H
#define SOC_CAPTURE_H

#include "bm_writer.h"

/* Ready from reset. Use it from one core, and not from a handler that may interrupt another use. */
extern bm_writer soc_capture;

#endif
