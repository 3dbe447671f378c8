#include "base/error.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static size_t write_place(char *text, size_t size, bm_loc at)
{
    int length = 0;
    if (at.file && at.kind == BM_AT_LINE)
        length = snprintf(text, size, "%s:%" PRIu64 ": ", at.file, at.position);
    else if (at.file && at.kind == BM_AT_BYTE)
        length = snprintf(text, size, "%s: byte %" PRIu64 ": ", at.file, at.position);
    else if (at.file)
        length = snprintf(text, size, "%s: ", at.file);
    return length < 0 ? 0 : BM_MIN((size_t)length, size - 1);
}

void bm_error_set(bm_error *err, bm_status status, bm_loc at, const char *format, ...)
{
    char raw[sizeof err->message];
    const size_t used = write_place(raw, sizeof raw / 2, at);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw + used, sizeof raw - used, format, arguments);
    va_end(arguments);
    err->status = status;
    bm_text_clean_lines(err->message, sizeof err->message, raw);
}
