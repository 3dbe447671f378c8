#include "report/found_names.h"

#include "wave/paths.h"

const char *bm_namer_signal(bm_namer *namer, const bm_signal *signal)
{
    if (!bm_signal_exists(signal))
        return NULL;
    const char *name = bm_path_of_slice(namer->header, signal->slice, &namer->arena);
    if (name && signal->inverted)
        name = bm_arena_printf(&namer->arena, "~%s", name);
    namer->page->out_of_memory |= !name;
    return name ? name : "";
}

size_t bm_namer_lines(bm_namer *namer, const bm_signal *lines, uint32_t count,
                      const char *names[BM_MAX_MASTERS])
{
    if (!bm_signal_exists(&lines[0]))
        return 0;
    const bm_signal whole = {.slice = bm_header_whole(namer->header, lines[0].slice.var)};
    bool is_whole = whole.slice.width == count;
    for (uint32_t i = 0; i < count && is_whole; i++)
        is_whole =
            lines[i].slice.var == whole.slice.var &&
            lines[i].slice.lsb == bm_header_element(namer->header, whole.slice, i, count).lsb;
    for (uint32_t i = 0; i < count; i++)
        names[i] = bm_namer_signal(namer, is_whole ? &whole : &lines[i]);
    return is_whole ? 1 : count;
}
