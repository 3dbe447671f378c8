"""Estimates, profiles and overhead against the simulator. Run with -s to see the figures."""

from collections import Counter

import pytest
from soc.cpu_truth import (
    PERIODIC_LOAD_CYCLES,
    analyze,
    assert_raw_counts_exact,
    estimate_errors,
    measure,
    simulate_scenario,
    true_shares,
)


@pytest.mark.parametrize("scenario", ["steady", "periodic"])
def test_counts_are_exact_and_estimates_within_5_percent(scenario, tmp_path):
    threads = measure(scenario, tmp_path)
    assert_raw_counts_exact(threads)

    slices = sum(true["slices"] for _, true in threads)
    cycles = threads[0][1]["whole"]["cycles"]
    stopped = cycles - sum(true["own"]["cycles"] for _, true in threads)
    assert slices >= 4000
    assert 2 * cycles / slices == pytest.approx(PERIODIC_LOAD_CYCLES, rel=0.03)

    errors = estimate_errors(threads)
    print(f"\n{scenario}: {slices} slices of {cycles / slices:.0f}, {stopped / slices:.0f} stopped")
    for (thread, event), error in errors.items():
        print(f"  thread {thread} {event}: {error:+.1%}")
    assert len(errors) == 8
    assert max(map(abs, errors.values())) <= 0.05


@pytest.mark.parametrize(
    ("scenario", "event"), [("sample-cycles", "cycles"), ("sample-waits", "bus-wait")]
)
def test_each_function_has_its_share_within_3_points(scenario, event, tmp_path):
    threads = measure(scenario, tmp_path)
    assert_raw_counts_exact(threads)
    for reported, true in threads:
        profile = reported["profile"]
        assert profile["samples"] == true["own"][event] // profile["period"]
        found = Counter({f["name"]: f["samples"] for f in profile["functions"]})
        found = {name: 100 * samples / found.total() for name, samples in found.items()}
        expected = true_shares(true, event)
        large = {name for shares in (found, expected) for name in shares if shares[name] > 5}
        assert len(large) >= 2

        print(f"\n{scenario}, thread {reported['thread']}, {profile['samples']} samples")
        for name in sorted(large):
            print(f"  {name}: {found.get(name, 0):.1f}, truly {expected.get(name, 0):.1f}")
        for name in large:
            assert found.get(name, 0) == pytest.approx(expected.get(name, 0), abs=3), name


def test_sampling_at_the_default_rate_costs_at_most_2_percent(tmp_path):
    """The same work, from reset to the last byte of the capture."""
    _, plain = simulate_scenario("unmeasured", tmp_path)
    capture, sampled = simulate_scenario("default-rates", tmp_path)
    for thread, true in zip(
        analyze(capture, "counters")["threads"], sampled["threads"], strict=True
    ):
        assert thread["profile"]["samples"] == true["own"]["cycles"] // 99991 > 15
    overhead = sampled["cycles"] / plain["cycles"] - 1
    print(f"\noverhead: {overhead:.2%} of {plain['cycles']} cycles")
    assert 0 < overhead <= 0.02
