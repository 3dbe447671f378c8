"""Simulates a design again at the advised clock, and compares when each job is done."""

import random
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from host.tool import Tool, check, only

SOURCES = sorted(Path(__file__).parent.glob("*.v"))
RECORDED_HZ = 200e6
NS = 1000
SPAN_PS = 60_000 * NS
# The advice may be 2% below the clock that is really needed, or 3% above it.
LOWEST, HIGHEST = 0.98, 1.03


def steady(rng, period_ns, lengths):
    times = range(200 * NS + 7, SPAN_PS, period_ns * NS)
    return [(time, rng.choice(lengths)) for time in times]


def bursty(rng, gap_ns, lengths, on_ns=8000, off_ns=12000):
    """Random arrivals in phases, with silence between them."""
    jobs, time = [], 200 * NS
    while (time := time + 1 + int(rng.expovariate(1 / (gap_ns * NS)))) < SPAN_PS:
        if time // NS % (on_ns + off_ns) < on_ns:
            jobs.append((time, rng.choice(lengths)))
    return jobs


def bus_jobs(seed):
    rng = random.Random(seed)
    return {
        "0": steady(rng, 610, [16]),
        "1": bursty(rng, 260, range(4, 24)),
        "2": bursty(rng, 200, [6, 8], on_ns=5000, off_ns=9000),
    }


def port_jobs(seed, reads_ns, writes_ns):
    rng = random.Random(seed)
    return {
        "r": bursty(rng, reads_ns, [8, 16]),
        "w": bursty(rng, writes_ns, [4, 16]) if writes_ns else [],
    }


class Design:
    def __init__(self, folder, top, jobs, dependent="-", **parameters):
        self.tool, self.jobs, self.dependent = Tool(folder), jobs, dependent
        for name, listed in jobs.items():
            self.tool.write(f"{name}.jobs", "".join(f"{at} {length}\n" for at, length in listed))
        settings = [f"-P{top}.{name}={value}" for name, value in parameters.items()]
        command = ["iverilog", "-g2005", "-s", top, "-o", "sim.vvp", *settings, *SOURCES]
        subprocess.run(command, cwd=folder, check=True)
        self.recorded = self.simulate(RECORDED_HZ, "+dump")

    def simulate(self, hz, *flags):
        """When each master's jobs are done."""
        flags += f"+half_period={round(0.5e12 / hz)}", f"+dependent={self.dependent}"
        command = ["vvp", "-n", "sim.vvp", *flags]
        printed = subprocess.check_output(command, cwd=self.tool.folder, text=True, timeout=60)
        done = defaultdict(list)
        for words in map(str.split, printed.splitlines()):
            if words[0] == "done":
                done[words[1]].append(int(words[2]))
        assert all(len(done[name]) == len(jobs) for name, jobs in self.jobs.items())
        return {name: times for name, times in done.items() if times}

    def delays_ps(self, hz):
        return {
            name: max(new - old for new, old in zip(times, self.recorded[name], strict=True))
            for name, times in self.simulate(hz).items()
        }

    def holds(self, hz, slacks_ns):
        delays = self.delays_ps(hz)
        return all(delays[name] <= slacks_ns[name] * NS for name in delays.keys() & slacks_ns)

    def advise(self, *options):
        return only(self.tool.json("clock", "dump.vcd", *options)["buses"])

    def confirm(self, advice, slacks_ns):
        hz = advice["slowest_hz"]
        assert hz < 0.9 * RECORDED_HZ
        assert all(self.holds(hz / LOWEST * above, slacks_ns) for above in (1, 1.02, 1.05))
        # Lateness is not monotonic: a failure anywhere in the band puts the needed clock above it.
        band = (hz / (HIGHEST - step * 0.005) for step in range(7))
        assert not all(self.holds(lower, slacks_ns) for lower in band)
        assert not self.holds(hz * 0.9, slacks_ns)


@pytest.mark.parametrize("slack_ns", [1000, 4000])
@pytest.mark.parametrize("parks", [0, 1])
@pytest.mark.parametrize("policy", ["fixed-priority", "round-robin"])
def test_arbiter(tmp_path, policy, parks, slack_ns):
    rotates = int(policy == "round-robin")
    design = Design(tmp_path, "shared_bus", bus_jobs(1), ROUND_ROBIN=rotates, PARKS=parks)
    advice = design.advise("--slack", f"{slack_ns}ns")
    order = ["0", "1", "2"] if rotates else ["2", "1", "0"]
    check(advice, policy=policy, order=order, contradictions=0, recorded_hz=RECORDED_HZ)
    design.confirm(advice, dict.fromkeys("012", slack_ns))


def test_a_slack_for_one_master(tmp_path):
    design = Design(tmp_path, "shared_bus", bus_jobs(2))
    advice = design.advise("--slack", "10us", "--slack", "1=1us")
    check(advice, limit={"master": "1"})
    design.confirm(advice, {"0": 10_000, "1": 1000, "2": 10_000})


def test_another_policy_is_what_that_arbiter_would_need(tmp_path):
    (tmp_path / "other").mkdir()
    recorded = Design(tmp_path, "shared_bus", bus_jobs(3))
    other = Design(tmp_path / "other", "shared_bus", bus_jobs(3), ROUND_ROBIN=1)
    other.recorded = recorded.recorded
    advice = recorded.advise("--slack", "4us", "--policy", "round-robin")
    assert advice["contradictions"] > 0
    other.confirm(advice, dict.fromkeys("012", 4000))


def test_a_dependent_master(tmp_path):
    rng = random.Random(4)
    thoughts = [(rng.randrange(100 * NS, 300 * NS), 8) for _ in range(230)]
    design = Design(tmp_path, "shared_bus", bus_jobs(4) | {"0": thoughts}, "0", ROUND_ROBIN=1)
    advice = design.advise("--slack", "2us", "--dependent", "0")
    design.confirm(advice, {"1": 2000, "2": 2000})
    before, after = design.recorded["0"][-1], design.simulate(advice["slowest_hz"])["0"][-1]
    assert advice["masters"][0]["slowdown"] == pytest.approx(after / before - 1, rel=0.1)


PORTS = {
    "pipelined": (port_jobs(5, 150, 300), {"OUTSTANDING": 8}),
    "writes-limit": (port_jobs(6, 400, 120), {"OUTSTANDING": 8}),
    "slow-memory": (port_jobs(7, 150, 300), {"OUTSTANDING": 12, "LATENCY": 40}),
    "wait-states": (port_jobs(8, 300, 500), {"OUTSTANDING": 8, "PAUSE": 1}),
    "one-each-way": (port_jobs(9, 300, 400), {"OUTSTANDING": 1}),
    "one-at-a-time": (port_jobs(10, 300, None), {"OUTSTANDING": 1}),
}


@pytest.mark.parametrize("slack_ns", [1000, 4000])
@pytest.mark.parametrize("kind", PORTS)
def test_axi_port(tmp_path, kind, slack_ns):
    jobs, parameters = PORTS[kind]
    design = Design(tmp_path, "axi_port", jobs, **parameters)
    advice = design.advise("--slack", f"{slack_ns}ns")
    check(advice, kind="port", warnings=[])
    design.confirm(advice, dict.fromkeys("rw", slack_ns))
