"""The AXI probe, against figures worked out by hand."""

import pytest

from profiler.tools import simulate


@pytest.mark.parametrize(
    ("case", "width"),
    [
        ("scripted_traffic", 32),
        ("random_bursts", 32),
        ("a_transaction_that_spans_an_event_loses_nothing", 32),
        ("sums_saturate_at_eight_bits", 8),
        ("too_many_open_transactions_spoil_the_latency_visibly", 32),
    ],
)
def test_probe(tmp_path, case, width):
    assert simulate(tmp_path, "probe_bench", "sim_probe", {"WIDTH": width}, case)
