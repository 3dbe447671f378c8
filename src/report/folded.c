/* A sample is one PC, so a stack is as deep as the compiler's inlining at that address. */
#include "report/cpu_reports.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int by_stack(const void *left, const void *right)
{
    const bm_site *a = left, *b = right;
    const size_t shared = BM_MIN(a->place.frame_count, b->place.frame_count);
    for (size_t i = 0; i < shared; i++) {
        const int order = strcmp(a->place.frames[i], b->place.frames[i]);
        if (order)
            return order;
    }
    if (a->place.frame_count == 0 && b->place.frame_count == 0)
        return BM_ORDER(a->address, b->address);
    return BM_ORDER(a->place.frame_count, b->place.frame_count);
}

/* The format has no way to quote its separator. */
static void put_name(FILE *out, const char *name)
{
    for (; *name; name++)
        putc(*name == ';' ? ':' : *name, out);
}

static void put_stack(FILE *out, const bm_cpu_thread *thread, const bm_site *site)
{
    fprintf(out, "node%" PRIu32 ".thread%" PRIu32 ".", thread->id.node, thread->id.thread);
    put_name(out, thread->sampling.event);
    if (thread->id.measurement > 1)
        fprintf(out, ".%" PRIu32, thread->id.measurement);
    if (site->place.frame_count == 0)
        fprintf(out, ";0x%08" PRIx64, site->address);
    for (size_t i = 0; i < site->place.frame_count; i++) {
        putc(';', out);
        put_name(out, site->place.frames[i]);
    }
}

static bm_status put_thread(FILE *out, const bm_cpu_thread *thread, bm_error *err)
{
    const size_t count = thread->sampling.site_count;
    bm_site *sorted = malloc(count * sizeof *sorted);
    BM_NEED(sorted, err);
    memcpy(sorted, thread->sampling.sites, count * sizeof *sorted);
    bm_sort(sorted, count, sizeof *sorted, by_stack);

    for (size_t first = 0, end = 0; first < count; first = end) {
        uint64_t samples = 0;
        while (end < count && by_stack(&sorted[first], &sorted[end]) == 0)
            samples += sorted[end++].samples;
        put_stack(out, thread, &sorted[first]);
        fprintf(out, " %" PRIu64 "\n", samples);
    }
    free(sorted);
    return BM_OK;
}

bm_status bm_report_folded(FILE *out, const bm_result *result, bm_error *err)
{
    bool any = false;
    for (size_t i = 0; i < result->cpu.thread_count; i++) {
        const bm_cpu_thread *thread = &result->cpu.threads[i];
        if (thread->sampling.site_count == 0)
            continue;
        BM_TRY(put_thread(out, thread, err));
        any = true;
    }
    if (!any)
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(result->file),
                       "it holds no PC samples, so there are no stacks to fold");
    return BM_OK;
}
