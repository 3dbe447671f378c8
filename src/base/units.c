#include "base/units.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef enum { TIME = 1, CYCLES = 2, FREQUENCY = 4 } dimension;

typedef struct {
    const char *name;
    dimension measures;
    int exponent; /* of ten, in zeptoseconds, cycles or millihertz */
} unit;

static const unit units[] = {
    {"ns", TIME, 12},     {"us", TIME, 15},      {"ms", TIME, 18},       {"ps", TIME, 9},
    {"fs", TIME, 6},      {"s", TIME, 21},       {"as", TIME, 3},        {"zs", TIME, 0},
    {"µs", TIME, 15},     {"μs", TIME, 15},      {"sec", TIME, 21},      {"cycles", CYCLES, 0},
    {"cycle", CYCLES, 0}, {"MHz", FREQUENCY, 9}, {"GHz", FREQUENCY, 12}, {"kHz", FREQUENCY, 6},
    {"Hz", FREQUENCY, 3},
};

typedef struct {
    bm_u128 digits;
    int exponent;
    const unit *unit;
} quantity;

#define LARGEST (~(bm_u128)0 / 100)

/* Plain spaces, and the no-break ones that word processors put before a unit. */
static const char *skip_spaces(const char *text)
{
    for (;;) {
        if (*text == ' ' || *text == '\t')
            text += 1;
        else if (strncmp(text, "\u00a0", 2) == 0)
            text += 2;
        else if (strncmp(text, "\u202f", 3) == 0)
            text += 3;
        else
            return text;
    }
}

static const char *read_exponent(const char *text, int *exponent)
{
    if (bm_to_lower(*text) != 'e')
        return text;
    const char *digits = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!bm_is_digit(*digits))
        return text;
    int value = 0;
    for (; bm_is_digit(*digits); digits++)
        value = BM_MIN(value * 10 + (*digits - '0'), 999);
    *exponent += text[1] == '-' ? -value : value;
    return digits;
}

/* Returns the text after the number, or NULL if there is no number. */
static const char *read_number(const char *text, quantity *number)
{
    bool any = false, in_fraction = false;
    for (;; text++) {
        if (bm_is_digit(*text) && number->digits < LARGEST) {
            number->digits = number->digits * 10 + (unsigned)(*text - '0');
            number->exponent -= in_fraction;
            any = true;
        } else if (*text == '.' && !in_fraction) {
            in_fraction = true;
        } else if (*text != '_' || !any) {
            return any ? read_exponent(text, &number->exponent) : NULL;
        }
    }
}

static bm_status read_quantity(const char *text, unsigned allowed, const char *what, bm_loc at,
                               quantity *out, bm_error *err)
{
    const char *example = allowed & CYCLES ? "4us or 1000cycles" : "10ns or 100MHz";
    *out = (quantity){0};
    const char *rest = read_number(skip_spaces(text), out);
    if (!rest || *rest == '.' || bm_is_digit(*rest))
        return bm_fail(err, BM_ERR_USAGE, at, "%s: '%s' is not a quantity such as %s", what, text,
                       example);
    if (*rest == ',')
        return bm_fail(err, BM_ERR_USAGE, at,
                       "%s: the comma in '%s' could mean two things; write 1.5 or 1500", what,
                       text);
    rest = skip_spaces(rest);
    if (!*rest && out->digits == 0)
        rest = "s";
    if (!*rest)
        return bm_fail(err, BM_ERR_USAGE, at, "%s: '%s' needs a unit, as in %s", what, text,
                       example);

    const char *names[BM_COUNT(units) + 1] = {0};
    size_t count = 0;
    for (const unit *next = units; next < units + BM_COUNT(units); next++) {
        if (!(next->measures & allowed))
            continue;
        const size_t length = strlen(next->name);
        if (strncasecmp(rest, next->name, length) == 0 && !*skip_spaces(rest + length)) {
            out->unit = next;
            return BM_OK;
        }
        names[count++] = next->name;
    }
    return bm_fail(err, BM_ERR_USAGE, at, "%s: unknown unit '%s'; did you mean '%s'?", what, rest,
                   bm_text_nearest(rest, names));
}

/* The quantity in its dimension's smallest unit; false if that is too large or not whole. */
static bool scale(quantity number, bm_u128 *value)
{
    *value = number.digits;
    int exponent = number.exponent + number.unit->exponent;
    for (; exponent > 0 && *value < LARGEST; exponent--)
        *value *= 10;
    for (; exponent < 0 && *value % 10 == 0; exponent++)
        *value /= 10;
    return exponent == 0;
}

bm_status bm_units_duration(const char *text, const char *what, bm_loc at, bm_duration *duration,
                            bm_error *err)
{
    quantity number;
    BM_TRY(read_quantity(text, TIME | CYCLES, what, at, &number, err));
    const bool in_cycles = number.unit->measures == CYCLES;
    bm_u128 value;
    if (!scale(number, &value) || (in_cycles && value > INT64_MAX))
        return bm_fail(err, BM_ERR_USAGE, at, "%s: '%s' is too large or too fine", what, text);
    *duration = in_cycles ? (bm_duration){.kind = BM_CYCLES, .cycles = (uint64_t)value}
                          : (bm_duration){.kind = BM_TIME, .time = value};
    return BM_OK;
}

bm_status bm_units_period(const char *text, const char *what, bm_loc at, bm_zs *period,
                          bm_error *err)
{
    quantity number;
    BM_TRY(read_quantity(text, TIME | FREQUENCY, what, at, &number, err));
    bm_u128 value;
    const bool fits = scale(number, &value);
    if (value && number.unit->measures == FREQUENCY)
        value = BM_ZS_PER_SECOND * 1000 / value;
    if (!fits || value == 0 || value > BM_ZS_PER_SECOND * 1000000)
        return bm_fail(err, BM_ERR_USAGE, at, "%s: '%s' is out of range", what, text);
    *period = value;
    return BM_OK;
}

static unsigned digit_value(char c)
{
    const char lower = bm_to_lower(c);
    if (bm_is_digit(c))
        return (unsigned)(c - '0');
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

bm_status bm_units_integer(const char *text, const char *what, bm_loc at, uint64_t *value,
                           bm_error *err)
{
    const char *next = skip_spaces(text);
    const unsigned base = strncasecmp(next, "0x", 2) == 0 ? 16 : 10;
    next += base == 16 ? 2 : 0;
    const char *first = next;
    bm_u128 sum = 0;
    for (; sum <= UINT64_MAX && (digit_value(*next) < base || (*next == '_' && next > first));
         next++)
        sum = *next == '_' ? sum : sum * base + digit_value(*next);
    if (sum > UINT64_MAX)
        return bm_fail(err, BM_ERR_USAGE, at, "%s: '%s' does not fit in 64 bits", what, text);
    if (next == first || *skip_spaces(next))
        return bm_fail(err, BM_ERR_USAGE, at, "%s: '%s' is not a whole number", what, text);
    *value = (uint64_t)sum;
    return BM_OK;
}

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
