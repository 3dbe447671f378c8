/* The public API, through its header alone. */
#include "busmeter/busmeter.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

/* Six cycles. An APB write of four bytes is set up in the second and ends in the fourth. Master 0
 * owns the bus for those three; master 1 waits through them and owns the fifth. */
static const char waveform[] =
    "$timescale 1ns $end $scope module tb $end\n"
    "$var wire 1 c clk $end $var wire 1 s m_psel $end $var wire 1 e m_penable $end\n"
    "$var wire 1 y m_pready $end $var wire 1 w m_pwrite $end $var wire 32 d m_pwdata $end\n"
    "$var wire 2 q req $end $var wire 2 g gnt $end $upscope $end $enddefinitions $end\n"
    "#0 0c 0s 0e 0y 1w b00 q b00 g\n"
    "#5 1c 1s b11 q b01 g #10 0c #15 1c 1e #20 0c #25 1c 1y #30 0c\n"
    "#35 1c 0s 0e 0y b10 q b10 g #40 0c #45 1c b00 q b00 g #50 0c #55 1c #60 0c\n";

static int write_waveform(void **state)
{
    static char path[] = "library-XXXXXX";
    const int fd = mkstemp(path);
    *state = path;
    return fd < 0 || write(fd, waveform, strlen(waveform)) < 0 || close(fd) != 0;
}

static int remove_waveform(void **state)
{
    return unlink(*state);
}

static void reads_figures_by_name(void **state)
{
    bm_result *result;
    bm_error err;
    uint64_t value;
    assert_int_equal(bm_analyze(*state, NULL, &result, &err), BM_OK);
    assert_string_equal(bm_result_port_name(result, 0), "tb.m");
    assert_null(bm_result_port_name(result, 1));
    assert_true(bm_result_port_figure(result, 0, "write", "bytes", &value));
    assert_int_equal(value, 4);
    assert_true(bm_result_port_figure(result, 0, "write", "latency_max", &value));
    assert_int_equal(value, 2);
    assert_false(bm_result_port_figure(result, 0, "read", "latency_max", &value));
    assert_false(bm_result_port_figure(result, 0, "stream", "beats", &value));

    assert_string_equal(bm_result_arbiter_name(result, 0), "tb.gnt");
    assert_string_equal(bm_result_master_name(result, 0, 1), "1");
    assert_true(bm_result_master_figure(result, 0, 1, "wait_cycles", &value));
    assert_int_equal(value, 3);
    assert_false(bm_result_master_figure(result, 0, 2, "wait_cycles", &value));
    assert_null(bm_result_warning(result, 0));
    bm_result_free(result);
}

static void takes_options_and_writes_the_result(void **state)
{
    bm_options *options = bm_options_new();
    bm_result *result;
    bm_error err;
    assert_int_equal(bm_options_set(options, "windo", "1us", &err), BM_ERR_USAGE);
    assert_string_equal(err.message, "unknown option 'windo'; did you mean 'window'?");
    assert_int_equal(bm_options_set(options, "to", "3cycles", &err), BM_OK);
    assert_int_equal(bm_analyze(*state, options, &result, &err), BM_OK);
    bm_options_free(options);
    assert_non_null(strstr(bm_result_warning(result, 0), "1 transaction is unfinished"));

    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_int_equal(bm_result_write(result, "csv", out, &err), BM_OK);
    fclose(out);
    assert_non_null(strstr(text, "\ntb.m,apb,write,,0,35000,3,"));
    free(text);
    bm_result_free(result);
}

static void a_failure_names_the_file(void **state)
{
    (void)state;
    bm_result *result;
    bm_error err;
    assert_int_equal(bm_analyze("absent.vcd", NULL, &result, &err), BM_ERR_IO);
    assert_null(result);
    assert_non_null(strstr(err.message, "absent.vcd: "));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_figures_by_name),
        cmocka_unit_test(takes_options_and_writes_the_result),
        cmocka_unit_test(a_failure_names_the_file),
    };
    return cmocka_run_group_tests(tests, write_waveform, remove_waveform);
}
