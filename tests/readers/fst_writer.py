"""Writes a Recording as FST, in forms that vcd2fst no longer writes or never did."""

import gzip
import math
import struct
import zlib

import lz4.block

HEADER, BLACKOUT, GEOMETRY, WRAPPER, UNFINISHED = 0, 2, 3, 254, 255
CHANGES, CHANGES_SHARED, CHANGES_SIGNED = 1, 5, 8
NAMES_GZIP, NAMES_LZ4, NAMES_LZ4_TWICE = 4, 6, 7
WIRE, ATTRIBUTE, ATTRIBUTE_END, SCOPE, SCOPE_END = 16, 252, 253, 254, 255


def u64(*values):
    return struct.pack(f">{len(values)}Q", *values)


def varint(*values):
    out = bytearray()
    for value in values:
        while value > 127:
            out.append(value & 127 | 128)
            value >>= 7
        out.append(value)
    return bytes(out)


def signed_varint(value):
    if -64 <= value < 64:
        return bytes([value & 127])
    return bytes([value & 127 | 128]) + signed_varint(value >> 7)


def block(kind, body):
    return bytes([kind]) + u64(len(body) + 8) + body


def pack_lz4(data):
    return lz4.block.compress(data, store_size=False)


def zlib_if_shorter(data):
    return min(data, zlib.compress(data), key=len)


def fastlz_match(length, distance, level):
    far = level == 2 and distance >= 8192
    near = 8191 if far else distance - 1
    out = [min(length - 2, 7) << 5 | near >> 8]
    if length >= 9:
        runs, rest = divmod(length - 9, 255) if level == 2 else (0, length - 9)
        out += [255] * runs + [rest]
    return bytes([*out, near & 255]) + (struct.pack(">H", distance - 8192) if far else b"")


def pack_fastlz(data, level):
    """Greedy. It ends on a literal, since FastLZ's own decoder expects one."""
    longest, farthest = (264, 8191) if level == 1 else (len(data), 8191 + 65535)
    out, seen, at = bytearray(), {}, 0
    while at < len(data):
        start, length = seen.get(data[at : at + 8], -math.inf), 0
        seen[data[at : at + 8]] = at
        most = min(longest, len(data) - 1 - at) if at - start <= farthest else 0
        while length < most and data[start + length] == data[at + length]:
            length += 1
        out += fastlz_match(length, at - start, level) if length >= 3 else bytes([0, data[at]])
        at += length if length >= 3 else 1
    out[0] |= (level - 1) << 5
    return bytes(out)


PACKERS = {
    "none": (b"Z", None),
    "zlib": (b"Z", zlib.compress),
    "lz4": (b"4", pack_lz4),
    "fastlz-1": (b"F", lambda data: pack_fastlz(data, 1)),
    "fastlz-2": (b"F", lambda data: pack_fastlz(data, 2)),
}


def change(advance, digits):
    if len(digits) == 1 and digits in "01":
        return varint(advance << 2 | int(digits) << 1)
    if len(digits) == 1:
        return varint(advance << 4 | "xzhuwl-".index(digits) << 1 | 1)
    if digits.strip("01"):
        return varint(advance << 1 | 1) + digits.encode()
    size = (len(digits) + 7) // 8
    return varint(advance << 1) + int(digits.ljust(8 * size, "0"), 2).to_bytes(size, "big")


def chain(steps, signal):
    out, last = bytearray(), 0
    for index, (_, changes) in enumerate(steps):
        if signal in changes:
            out += change(index - last, changes[signal])
            last = index
    return bytes(out)


def lay_out(chains, kind, pack):
    """The packed chains, and the position table."""
    data, table, owners = b"", b"", {}
    last_offset, last_lender, skipped = 0, None, 0
    for handle, plain in enumerate(chains, 1):
        if not plain:
            skipped += 1
            continue
        table += varint(skipped << 1) if skipped else b""
        skipped = 0
        lender = owners.setdefault(plain, handle) if kind != CHANGES else handle
        if lender == handle:
            entry = (len(data) + 1 - last_offset) << 1 | 1
            table += signed_varint(entry) if kind == CHANGES_SIGNED else varint(entry)
            last_offset = len(data) + 1
            data += varint(len(plain)) + pack(plain) if pack else varint(0) + plain
        elif kind == CHANGES_SIGNED:
            table += signed_varint(1 if lender == last_lender else -lender << 1 | 1)
            last_lender = lender
        else:
            table += varint(0, lender)
    return data, table + (varint(skipped << 1) if skipped else b"")


def changes_block(values, steps, kind, packer):
    """`values` are those of each signal before the first step."""
    letter, pack = PACKERS[packer]
    chains = [chain(steps, signal) for signal in range(len(values))]
    data, table = lay_out(chains, kind, pack)
    frame = "".join(values).encode()
    times = [time for time, _ in steps]
    deltas = varint(*(b - a for a, b in zip([0, *times], times, strict=False)))
    packed_frame, packed_deltas = zlib_if_shorter(frame), zlib_if_shorter(deltas)
    parts = [
        u64(times[0], times[-1], sum(map(len, chains))),
        varint(len(frame), len(packed_frame), len(values)) + packed_frame,
        varint(len(values)) + letter + data,
        table + u64(len(table)),
        packed_deltas + u64(len(deltas), len(packed_deltas), len(times)),
    ]
    return block(kind, b"".join(parts))


def changes_blocks(recording, kind=CHANGES_SIGNED, packer="zlib", steps_per_block=10**9):
    values = ["x" * width for width in recording.widths]
    for first in range(0, len(recording.steps), steps_per_block):
        steps = recording.steps[first : first + steps_per_block]
        yield changes_block(values, steps, kind, packer)
        for _, changes in steps:
            values = [changes.get(signal, value) for signal, value in enumerate(values)]


def header(recording, block_count, exponent=-12):
    signals = len(recording.widths)
    times = u64(recording.steps[0][0], recording.steps[-1][0])
    counts = u64(0, 1, signals, signals, block_count)
    rest = struct.pack("b", exponent) + bytes(128 + 119 + 1 + 8)
    return block(HEADER, times + struct.pack("<d", math.e) + counts + rest)


def records(recording):
    out = bytes([SCOPE, 0]) + b"top\0\0"
    out += bytes([ATTRIBUTE, 0, 0]) + b"a comment\0" + varint(0) + bytes([ATTRIBUTE_END])
    for signal, width in enumerate(recording.widths):
        out += bytes([WIRE, 0]) + recording.name(signal).encode() + b"\0" + varint(width, 0)
    return out + bytes([SCOPE_END])


def names_block(plain, kind=NAMES_GZIP):
    packed = gzip.compress(plain, mtime=0) if kind == NAMES_GZIP else pack_lz4(plain)
    if kind == NAMES_LZ4_TWICE:
        packed = varint(len(packed)) + pack_lz4(packed)
    return block(kind, u64(len(plain)) + packed)


def geometry(recording):
    plain = varint(*recording.widths)
    return block(GEOMETRY, u64(len(plain), len(recording.widths)) + zlib_if_shorter(plain))


def blackout(gaps):
    times = [time for gap in gaps for time in gap]
    body = varint(len(times))
    for index, (before, time) in enumerate(zip([0, *times], times, strict=False)):
        body += bytes([index % 2]) + varint(time - before)
    return block(BLACKOUT, body) if gaps else b""


def fst(recording, names=NAMES_GZIP, **layout):
    blocks = list(changes_blocks(recording, **layout))
    tail = geometry(recording) + blackout(recording.gaps) + names_block(records(recording), names)
    return header(recording, len(blocks)) + b"".join(blocks) + tail


def wrapped(plain):
    return block(WRAPPER, u64(len(plain)) + gzip.compress(plain, mtime=0))
