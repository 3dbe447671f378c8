/* Printing quantities for people. */
#include "base/units.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bm_label bm_label_of(const char *format, ...)
{
    bm_label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

bm_label bm_label_count(uint64_t count)
{
    const bm_label digits = bm_label_of("%" PRIu64, count);
    bm_label label = {{0}};
    char *out = label.text;
    const char *digit = digits.text;
    for (size_t left = strlen(digit); left > 0; left--) {
        *out++ = *digit++;
        if (left % 3 == 1 && left > 1)
            *out++ = ',';
    }
    return label;
}

bm_label bm_label_number(double value)
{
    if (value >= 1e18)
        return bm_label_of("%.2g", value);
    if (value > 0 && value < 0.005)
        return bm_label_of("<0.01");
    if (value >= 99.95 || value == 0)
        return bm_label_count((uint64_t)(value + 0.5));
    return bm_label_of("%.*f", value >= 9.995 ? 1 : 2, value);
}

static const char *time_unit(uint64_t ps, uint64_t *unit_ps, int *decimals)
{
    static const char *const names[] = {"ps", "ns", "us", "ms", "s"};
    size_t index = 0;
    for (*unit_ps = 1; index + 1 < BM_COUNT(names) && ps / *unit_ps >= 1000; index++)
        *unit_ps *= 1000;
    *decimals = 3 * (int)index;
    return ps ? names[index] : "s";
}

bm_label bm_label_time(uint64_t ps)
{
    uint64_t unit_ps;
    int decimals;
    const char *name = time_unit(ps, &unit_ps, &decimals);
    if (ps % unit_ps == 0)
        return bm_label_of("%s %s", bm_label_count(ps / unit_ps).text, name);
    return bm_label_of("%s %s", bm_label_number((double)ps / (double)unit_ps).text, name);
}

bm_label bm_label_moment(uint64_t ps)
{
    uint64_t unit_ps;
    int decimals;
    const char *name = time_unit(ps, &unit_ps, &decimals);
    uint64_t fraction = ps % unit_ps;
    if (fraction == 0)
        return bm_label_time(ps);
    for (; fraction % 10 == 0; fraction /= 10)
        decimals--;
    return bm_label_of("%" PRIu64 ".%0*" PRIu64 " %s", ps / unit_ps, decimals, fraction, name);
}

bm_label bm_label_hz(double hz)
{
    static const char *const names[] = {"Hz", "kHz", "MHz", "GHz", "THz"};
    size_t index = 0;
    for (; index + 1 < BM_COUNT(names) && hz >= 999.95; index++)
        hz /= 1000;
    return bm_label_of("%.4g %s", hz, names[index]);
}

bm_label bm_label_share(uint64_t part, uint64_t whole)
{
    if (whole == 0)
        return bm_label_of("-");
    const double percent = 100 * (double)part / (double)whole;
    if (part > 0 && percent < 0.05)
        return bm_label_of("<0.1%%");
    if (part < whole && percent >= 99.5)
        return bm_label_of(">99%%");
    return bm_label_of("%.*f%%", part > 0 && percent < 9.95, percent);
}

static bm_label with_unit(double value, int figures, const char *unit)
{
    const bm_label number = bm_label_of("%.*g", figures, value);
    const bool is_whole =
        value >= 1000 && value < 1e18 && (strchr(number.text, 'e') || !strchr(number.text, '.'));
    return bm_label_of("%s%s",
                       is_whole ? bm_label_count((uint64_t)(value + 0.5)).text : number.text, unit);
}

bm_label bm_label_amount(bm_amount amount, int figures)
{
    static const char *const times[] = {" ps", " ns", " us", " ms", " s"};
    size_t index = 0;
    switch (amount.unit) {
    case BM_IN_PS:
        for (; index + 1 < BM_COUNT(times) && amount.value >= 1000; index++)
            amount.value /= 1000;
        return with_unit(amount.value, figures, amount.value > 0 ? times[index] : " s");
    case BM_IN_CYCLES:
        return with_unit(amount.value, figures, amount.value == 1 ? " cycle" : " cycles");
    case BM_IN_HZ:
        return bm_label_hz(amount.value);
    case BM_IN_BYTES_PER_SECOND:
        return with_unit(amount.value / 1e6, figures, " MB/s");
    case BM_IN_SHARE:
        return with_unit(amount.value * 100, figures, "%");
    default:
        return with_unit(amount.value, figures, "");
    }
}

int bm_label_figures_apart(bm_amount a, bm_amount b)
{
    int figures = BM_USUAL_FIGURES;
    while (figures < BM_ALL_FIGURES && a.value != b.value &&
           strcmp(bm_label_amount(a, figures).text, bm_label_amount(b, figures).text) == 0)
        figures++;
    return figures;
}

const char *bm_unit_name(bm_unit unit)
{
    switch (unit) {
    case BM_IN_PS:
        return "ps";
    case BM_IN_CYCLES:
        return "cycles";
    case BM_IN_BYTES_PER_SECOND:
        return "bytes_per_second";
    case BM_IN_SHARE:
        return "share";
    default:
        return "count";
    }
}
