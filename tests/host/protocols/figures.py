"""Shorthand for figures worked out on paper."""


def flow(latencies, beats, size, errors=0):
    """One direction of a port: its transactions' latencies, and the beats and bytes it moved."""
    latency = None
    if latencies:
        latency = {"min": min(latencies), "max": max(latencies), "sum": sum(latencies)}
    return {
        "transactions": len(latencies),
        "beats": beats,
        "bytes": size,
        "errors": errors,
        "latency": latency,
    }


def unfinished(count, oldest_cycles):
    return {"unfinished": {"count": count, "oldest_cycles": oldest_cycles}}


NOTHING = flow([], beats=0, size=0)
