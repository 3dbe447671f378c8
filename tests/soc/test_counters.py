"""A short run of the virtual counters. The runs of thousands of slices are in tests/cpu_long."""

from soc.cpu_truth import assert_raw_counts_exact, estimate_errors, measure


def test_slices_in_step_with_the_load_are_exact_but_mislead(tmp_path):
    threads = measure("unjittered", tmp_path)
    assert_raw_counts_exact(threads)
    errors = estimate_errors(threads)
    assert abs(errors[0, "loads"]) > 0.4 and abs(errors[1, "loads"]) > 0.4
