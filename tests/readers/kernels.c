/* Checks that each line scanner that this processor can run agrees with the portable one, on random
 * text in the usual layout and on the same text with one byte changed. It needs no library, so that
 * it can be built for another processor and run under an emulator. */
#include "wave/vcd/lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 20000, TEXT_BYTES = 20000, LONGEST_LINE = 128, SIGNALS = 10 };

static const struct {
    const char *code;
    uint32_t width;
} signals[SIGNALS] = {{"!", 1},      {"\"#", 1}, {"abc", 4}, {"~~~~", 16}, {"%", 32},
                      {"long!", 33}, {"1", 70},  {"c", 3},   {"wide?", 2}, {"b", 8}};

static uint64_t pick(uint64_t *seed, uint64_t count)
{
    return bm_hash_word(++*seed) % count;
}

static size_t write_change(uint64_t *seed, char *out)
{
    const size_t signal = pick(seed, SIGNALS);
    const uint32_t width = signals[signal].width;
    const uint64_t states = pick(seed, 10) ? 2 : 4;
    char *next = out;
    if (width > 1)
        *next++ = 'b';
    for (uint64_t digits = 1 + pick(seed, width); digits > 0; digits--)
        *next++ = "01xz"[pick(seed, states)];
    return (size_t)(next - out +
                    sprintf(next, "%s%s\n", width > 1 ? " " : "", signals[signal].code));
}

static size_t write_text(uint64_t *seed, char *out)
{
    const uint64_t wanted = 1 + pick(seed, pick(seed, 30) ? 300 : TEXT_BYTES);
    const bool has_empty_lines = pick(seed, 4) == 0;
    size_t size = 0;
    for (uint64_t time = 0; size < wanted;) {
        if (has_empty_lines && pick(seed, 300) == 0)
            out[size++] = '\n';
        time += pick(seed, BM_BIT(pick(seed, 40)));
        size += pick(seed, 5) ? write_change(seed, out + size)
                              : (size_t)sprintf(out + size, "#%" PRIu64 "\n", time);
    }
    return size;
}

/* Every signal but the last is wanted, every other one with its unknown bits. */
static bm_status declare(bm_vcd *vcd, bm_header *header, bm_track_set *tracks, bm_error *err)
{
    BM_TRY(bm_header_init(header, err));
    for (uint32_t i = 0; i < SIGNALS; i++) {
        const char name = (char)('a' + i);
        const bm_span code = {(const uint8_t *)signals[i].code, strlen(signals[i].code)};
        uint32_t signal;
        BM_TRY(bm_codes_declare(&vcd->codes, code, &signal, err));
        BM_TRY(bm_header_add_signal(header, signals[i].width, BM_NOWHERE, err));
        BM_TRY(bm_header_add_var(header, &name, 1, signal, BM_NOWHERE, err));
    }
    BM_TRY(bm_header_finish(header, err));
    BM_TRY(bm_track_set_init(tracks, header, err));
    bm_bits bits;
    for (uint32_t i = 0; i + 1 < SIGNALS; i++)
        BM_TRY(bm_track_set_want(tracks, header, bm_header_whole(header, i), i % 2, &bits, err));
    vcd->tracks = tracks->all.items;
    return bm_codes_resolve(&vcd->codes, tracks, err);
}

static void add_change(uint64_t *by_track, uint32_t track, uint64_t step, uint64_t value)
{
    by_track[track] = bm_hash_pair(by_track[track], bm_hash_pair(step, value));
}

/* A hash of all that the scanner gives, or 0 if it declines the text. Only within a track does the
 * order of changes count. */
static uint64_t outcome(bm_stretch_scanner *scanner, const bm_vcd *vcd, bm_span text)
{
    bm_scanned s = {0};
    uint64_t hash = 0, lines, by_track[4 * SIGNALS] = {0};
    if (bm_scanned_reset(&s) && bm_vcd_scan_lines(scanner, vcd, text, &s, &lines)) {
        for (size_t i = 0; i < s.narrow_changes.count; i++)
            add_change(by_track, s.narrow_tracks.items[i], s.narrow_changes.items[i] >> 8,
                       s.narrow_changes.items[i] & 0xff);
        for (size_t i = 0; i < s.changes.count; i++)
            add_change(by_track, s.changes.items[i].track, s.changes.items[i].step,
                       s.changes.items[i].value);
        hash = bm_hash_bytes(lines, by_track, sizeof by_track);
        hash = bm_hash_bytes(hash, s.times.items, s.times.count * sizeof *s.times.items);
    }
    bm_scanned_free(&s);
    return hash;
}

static bool agree_on_round(const bm_vcd *vcd, uint64_t round)
{
    char buffer[TEXT_BYTES + LONGEST_LINE + 2 * BM_LINES_MARGIN];
    char *text = (char *)memset(buffer, '\n', sizeof buffer) + BM_LINES_MARGIN;
    uint64_t seed = round << 32;
    const bm_span span = {(const uint8_t *)text, write_text(&seed, text)};
    const bool is_damaged = round % 2;
    if (is_damaged)
        text[pick(&seed, span.size)] = (char)pick(&seed, 256);
    const uint64_t expected = outcome(bm_scan_stretch_portably, vcd, span);
    const bm_line_scanner_list scanners = bm_line_scanners();
    bool agree = expected != 0 || is_damaged;
    for (size_t i = 0; i + 1 < scanners.count; i++)
        agree &= outcome(scanners.all[i], vcd, span) == expected;
    return agree;
}

int main(void)
{
    static bm_vcd vcd;
    static bm_header header;
    static bm_track_set tracks;
    bm_error err;
    if (declare(&vcd, &header, &tracks, &err) != BM_OK)
        return EXIT_FAILURE;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        if (!agree_on_round(&vcd, round)) {
            fprintf(stderr, "the kernels differ in round %" PRIu64 "\n", round);
            return EXIT_FAILURE;
        }
    }
    puts(bm_line_scanners().count == 1 ? "no vector kernel here" : "the kernels agree");
    return EXIT_SUCCESS;
}
