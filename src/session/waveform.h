/* The steps of an analysis whose input is a waveform. */
#ifndef BM_SESSION_WAVEFORM_H
#define BM_SESSION_WAVEFORM_H

#include "session/analysis.h"

BM_MUST_CHECK bm_status bm_waveform_discover(bm_analysis *analysis, const bm_wave_format *format,
                                             bm_error *err);
/* The same, and then the figures. */
BM_MUST_CHECK bm_status bm_waveform_measure(bm_analysis *analysis, const bm_wave_format *format,
                                            bm_error *err);

#endif
