/* Text, quantities and labels. */
#include "base/text.h"
#include "base/units.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void cleans_what_could_steer_a_terminal(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"tb.größe", "tb.größe"},
        {"a\033[31m", "a\\x1b[31m"},
        {"\xc2\x9b", "\\xc2\\x9b"},                   /* the one-character CSI */
        {"\xc0\xaf", "\\xc0\\xaf"},                   /* too long for '/' */
        {"\xed\xa0\x80", "\\xed\\xa0\\x80"},          /* a surrogate */
        {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"}, /* past U+10FFFF */
        {"cut\xe2\x82", "cut\\xe2\\x82"},
    };
    bm_arena arena = {0};
    for (size_t i = 0; i < BM_COUNT(cases); i++)
        assert_string_equal(bm_text_clean(&arena, cases[i][0], strlen(cases[i][0])), cases[i][1]);
    bm_arena_free(&arena);
}

static void globs_take_brackets_literally(void **state)
{
    (void)state;
    assert_true(bm_text_glob("*.s_axi[1]", "tb.xbar.s_axi[1]"));
    assert_false(bm_text_glob("*.s_axi[1]", "tb.xbar.s_axi1"));
    assert_true(bm_text_glob("tb.*a?i*", "tb.xbar.s_axi"));
    assert_false(bm_text_glob("tb", "tb.xbar"));
}

static void numbers_in_names_sort_by_value(void **state)
{
    (void)state;
    assert_true(bm_text_natural_order("m2", "m10") < 0);
    assert_true(bm_text_natural_order("m1_z", "m10_a") < 0);
    assert_true(bm_text_natural_order("m19", "m18") > 0);
    assert_int_equal(bm_text_family("gen[3].m0"), bm_text_family("gen[12].m7"));
    assert_int_not_equal(bm_text_family("m0"), bm_text_family("m"));
}

static void reads_times_as_people_type_them(void **state)
{
    (void)state;
    static const char *const four_microseconds[] = {"4us",    "4 µs",     "4US",    " 4000 ns ",
                                                    "4e-6 s", "0.004 ms", "4_000ns"};
    bm_error err;
    for (size_t i = 0; i < BM_COUNT(four_microseconds); i++) {
        bm_duration read;
        assert_int_equal(bm_units_duration(four_microseconds[i], "x", BM_NOWHERE, &read, &err),
                         BM_OK);
        assert_true(read.kind == BM_TIME && read.time == 4000 * BM_ZS_PER_NS);
    }
    bm_zs period;
    assert_int_equal(bm_units_period("200MHz", "x", BM_NOWHERE, &period, &err), BM_OK);
    assert_true(period == 5 * BM_ZS_PER_NS);
}

static void refuses_what_is_not_a_quantity(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"4", "--to: '4' needs a unit, as in 4us or 1000cycles"},
        {"4 cylces", "--to: unknown unit 'cylces'; did you mean 'cycles'?"},
        {"1,5us", "--to: the comma in '1,5us' could mean two things; write 1.5 or 1500"},
        {"-4us", "--to: '-4us' is not a quantity such as 4us or 1000cycles"},
        {"1.5cycles", "--to: '1.5cycles' is too large or too fine"},
        {"1e99s", "--to: '1e99s' is too large or too fine"},
    };
    for (size_t i = 0; i < BM_COUNT(cases); i++) {
        bm_duration read;
        bm_error err;
        assert_int_equal(bm_units_duration(cases[i][0], "--to", BM_NOWHERE, &read, &err),
                         BM_ERR_USAGE);
        assert_string_equal(err.message, cases[i][1]);
    }
}

static void labels_never_round_to_all_or_nothing(void **state)
{
    (void)state;
    assert_string_equal(bm_label_share(999, 1000).text, ">99%");
    assert_string_equal(bm_label_share(1, 100000).text, "<0.1%");
    assert_string_equal(bm_label_share(46, 100).text, "46%");
    assert_string_equal(bm_label_number(0.001).text, "<0.01");
    assert_string_equal(bm_label_count(1234567).text, "1,234,567");
    assert_string_equal(bm_label_time(12405000).text, "12.4 us");
    assert_string_equal(bm_label_moment(12405000).text, "12.405 us");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cleans_what_could_steer_a_terminal),
        cmocka_unit_test(globs_take_brackets_literally),
        cmocka_unit_test(numbers_in_names_sort_by_value),
        cmocka_unit_test(reads_times_as_people_type_them),
        cmocka_unit_test(refuses_what_is_not_a_quantity),
        cmocka_unit_test(labels_never_round_to_all_or_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
