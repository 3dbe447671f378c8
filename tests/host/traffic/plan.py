"""Random traffic as a list of transactions, and the signals that carry them."""

from dataclasses import dataclass, field


@dataclass
class Transaction:
    """Times are cycles. `beats` holds the (cycle, bytes) of each."""

    write: bool
    start: int
    accepted: int
    address: int
    id: int = 0
    end: int = 0
    error: bool = False
    beats: list = field(default_factory=list)

    @property
    def latency(self):
        return self.end - self.start


class Plan:
    """Signals hold what a generator pins them to. Elsewhere those named in `resting` hold their
    resting level, and the others noise, which a decoder must ignore."""

    def __init__(self, rng, signals, resting):
        self.rng = rng
        self.resting = resting
        self.widths = {}
        for signal in signals.split():
            name, _, width = signal.partition(":")
            self.widths[name] = int(width or 1)
        self.pinned = {name: {} for name in self.widths}
        self.transactions = []

    def pin(self, first, last, **values):
        for name, value in values.items():
            self.pinned[name].update(dict.fromkeys(range(first, last + 1), int(value)))

    def begin(self, *details):
        self.transactions.append(Transaction(*details))
        return self.transactions[-1]

    def table(self, cycles):
        return {
            f"{name}:{width}": [self.value(name, cycle) for cycle in range(cycles)]
            for name, width in self.widths.items()
        }

    def value(self, name, cycle):
        value = self.pinned[name].get(cycle, self.resting.get(name))
        return self.rng.getrandbits(self.widths[name]) if value is None else value

    def delay(self):
        """Mostly none or little, and now and then more than a histogram holds exactly."""
        if self.chance(0.002):
            return self.rng.randrange(256, 700)
        return self.rng.choice([0, 0, 0, 0, 1, 1, 2, 5])

    def chance(self, probability):
        return self.rng.random() < probability

    def bits(self, count):
        return self.rng.getrandbits(count)

    def batches(self, count):
        """Yields a range for each group of requests that may be open together."""
        while len(self.transactions) < count:
            yield range(self.rng.randint(1, 6))


class Channel:
    """Hands over one item at a time. `ready` may be None; `taking` is its accepting level."""

    def __init__(self, plan, ready, taking=1):
        self.plan, self.ready, self.taking = plan, ready, taking
        self.free = 1

    def send(self, earliest, **values):
        """Holds `values`, valid among them, until they are taken. Gives (offered, accepted)."""
        offered = accepted = max(earliest, self.free) + self.plan.delay()
        if self.ready:
            accepted += self.plan.delay()
            self.plan.pin(offered, accepted - 1, **{self.ready: not self.taking})
            self.plan.pin(accepted, accepted, **{self.ready: self.taking})
        self.plan.pin(offered, accepted, **values)
        self.free = accepted + 1
        return offered, accepted
