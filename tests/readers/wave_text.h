/* A waveform as canonical text, so that two readings can be compared. The text is a line
 * "path width" for each variable; then "#time" and a line "path bits" for each variable whose value
 * differs from the step before; then "off A B" for each gap, "end T" and perhaps "truncated". */
#ifndef TESTS_WAVE_TEXT_H
#define TESTS_WAVE_TEXT_H

#include "wave/wave.h"

#include <stdio.h>

typedef struct {
    bm_read_options read;
    bool unknowns;      /* show an unknown bit as 'x', not as '0' */
    uint32_t most_bits; /* leave out wider variables; 0 for no limit */
} wave_text_options;

/* The caller frees the text. For a file that is refused, it is "error:" and the message without
 * the file's name. */
char *wave_text_of_file(const char *path, wave_text_options options);

#endif
