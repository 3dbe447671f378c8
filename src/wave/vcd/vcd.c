#include "wave/vcd/vcd.h"

#include <stdlib.h>

bool bm_vcd_is_dump_command(bm_span word)
{
    static const char *const commands[] = {"$dumpvars",    "$dumpall",     "$dumpon",
                                           "$dumpoff",     "$dumpports",   "$dumpportsall",
                                           "$dumpportson", "$dumpportsoff"};
    for (size_t i = 0; i < BM_COUNT(commands); i++)
        if (bm_vcd_word_is(word, commands[i]))
            return true;
    return false;
}

/* A declaration at the start of a line. It need not be the first line: a simulator that dumps to
 * standard output prints its banner there too. */
static bool recognises(bm_span head)
{
    static const char *const keywords[] = {"$date",  "$version", "$timescale",     "$comment",
                                           "$scope", "$var",     "$enddefinitions"};
    bool line_start = true;
    for (size_t at = 0; at < head.size && head.bytes[at] != '\0'; at++) {
        for (size_t i = 0; line_start && i < BM_COUNT(keywords); i++) {
            const size_t length = strlen(keywords[i]);
            if (head.size - at >= length && memcmp(head.bytes + at, keywords[i], length) == 0)
                return true;
        }
        const bool in_mark = at < 3 && head.bytes[at] == (uint8_t) "\xef\xbb\xbf"[at];
        line_start =
            head.bytes[at] == '\n' || (line_start && (in_mark || bm_vcd_is_blank(head.bytes[at])));
    }
    return false;
}

static void close_reader(void *reader)
{
    bm_vcd *vcd = reader;
    bm_codes_free(&vcd->codes);
    free(vcd);
}

const bm_wave_format bm_vcd_format = {"vcd", recognises, bm_vcd_read_names, bm_vcd_read_values,
                                      close_reader};
