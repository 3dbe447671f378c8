#include "report/slowest.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { GTKWAVE_MARKERS = 26, GTKWAVE_PIXELS = 700, GTKWAVE_FRAME_PIXELS = 200 };

static uint64_t length_of(const bm_slow_transaction *transaction)
{
    return transaction->end_ps - transaction->start_ps;
}

bm_slowest bm_slowest_of(const bm_result *result)
{
    bm_slowest all = {.count = 0};
    for (size_t i = 0; i < result->ports.count; i++) {
        const bm_port *port = &result->ports.items[i];
        for (size_t j = 0; j < port->slowest.count && !port->identity.inner; j++) {
            const bm_slow_transaction *next = &port->slowest.items[j];
            size_t at = all.count;
            while (at > 0 && length_of(all.items[at - 1].transaction) < length_of(next))
                at--;
            if (at == BM_SLOWEST_KEPT)
                continue;
            all.count += all.count < BM_SLOWEST_KEPT;
            memmove(&all.items[at + 1], &all.items[at], (all.count - 1 - at) * sizeof *all.items);
            all.items[at].port = port;
            all.items[at].transaction = next;
        }
    }
    return all;
}

static uint64_t ticks_of(uint64_t ps, bm_zs tick)
{
    return (uint64_t)(ps * BM_ZS_PER_PS / tick);
}

static bool is_first_of_its_port(const bm_slowest *all, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (all->items[i].port == all->items[index].port)
            return false;
    return true;
}

/* Both formats give meaning to some characters, and neither can quote them. */
static bool is_plain(const char *name)
{
    return !strchr("[*@-+^#:(", name[0]) && !strpbrk(name, ";# ");
}

static void write_gtkwave_view(FILE *out, const bm_slowest *all, bm_zs tick)
{
    const uint64_t start = ticks_of(all->items[0].transaction->start_ps, tick);
    const uint64_t length = ticks_of(length_of(all->items[0].transaction), tick) + 1;
    /* At zoom -z, a frame of 200 pixels spans 2^z ticks. */
    const double frame = 1.5 * (double)length * GTKWAVE_FRAME_PIXELS / GTKWAVE_PIXELS;
    fprintf(out, "[timestart] %" PRIu64 "\n", start - BM_MIN(start, length / 4));
    fprintf(out, "*%.0f %" PRIu64, -ceil(log2(BM_MAX(frame, 2))), start);
    for (size_t i = 0; i < GTKWAVE_MARKERS; i++) {
        const bm_slow_transaction *marked =
            i / 2 < all->count ? all->items[i / 2].transaction : NULL;
        if (marked)
            fprintf(out, " %" PRIu64, ticks_of(i % 2 ? marked->end_ps : marked->start_ps, tick));
        else
            fputs(" -1", out);
    }
    fputc('\n', out);
    for (size_t i = 0; i < 2 * all->count; i++)
        fprintf(out, "[markername] %c%s %zu\n", (int)('A' + i), i % 2 ? "end" : "start", i / 2 + 1);
}

void bm_report_gtkwave(FILE *out, const bm_result *result, const char *dump, bm_zs tick)
{
    const bm_slowest all = bm_slowest_of(result);
    fprintf(out, "[*] The slowest transactions, from busmeter\n[dumpfile] \"%s\"\n", dump);
    if (all.count > 0)
        write_gtkwave_view(out, &all, tick);
    for (size_t i = 0; i < all.count; i++) {
        const bm_identity *port = &all.items[i].port->identity;
        if (!is_first_of_its_port(&all, i))
            continue;
        /* "@" sets the flags of the rows that follow: 200 is a comment, 22 is hexadecimal. */
        fprintf(out, "@200\n-%s\n@22\n", port->name);
        for (size_t j = 0; j < port->signals.count; j++)
            if (is_plain(port->signals.items[j]))
                fprintf(out, "%s\n", port->signals.items[j]);
    }
}

/* Surfer knows a vector without its range. */
static int length_without_range(const char *name)
{
    const char *open = strrchr(name, '[');
    return (int)(open && strchr(open, ':') ? (size_t)(open - name) : strlen(name));
}

void bm_report_surfer(FILE *out, const bm_result *result, const char *dump, bm_zs tick)
{
    const bm_slowest all = bm_slowest_of(result);
    fprintf(out, "# The slowest transactions, from busmeter\n");
    if (!strpbrk(dump, ";#"))
        fprintf(out, "load_file %s\n", dump);
    for (size_t i = 0; i < all.count; i++) {
        const bm_texts *signals = &all.items[i].port->identity.signals;
        for (size_t j = 0; j < signals->count && is_first_of_its_port(&all, i); j++)
            if (is_plain(signals->items[j]))
                fprintf(out, "variable_add %.*s\n", length_without_range(signals->items[j]),
                        signals->items[j]);
    }
    for (size_t i = 0; i < all.count; i++)
        fprintf(out, "marker_set start%zu %" PRIu64 "\nmarker_set end%zu %" PRIu64 "\n", i + 1,
                ticks_of(all.items[i].transaction->start_ps, tick), i + 1,
                ticks_of(all.items[i].transaction->end_ps, tick));
    if (all.count > 0) /* this also brings it into view */
        fprintf(out, "cursor_set %" PRIu64 "\n",
                ticks_of(all.items[0].transaction->start_ps, tick));
}
