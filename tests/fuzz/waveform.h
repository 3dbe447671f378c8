/* What the targets for VCD and FST do with their input. */
#ifndef TESTS_FUZZ_WAVEFORM_H
#define TESTS_FUZZ_WAVEFORM_H

#include "wave/wave.h"

/* Passes over bytes that are not in this format. Otherwise they must read the same in two ways, and
 * go through the whole analysis to a report or a clear refusal. */
void fuzz_waveform(const bm_wave_format *format, const uint8_t *data, size_t size);

#endif
