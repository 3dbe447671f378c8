"""A generator of legal random traffic for each memory-mapped protocol, on a 32-bit bus."""

from collections import defaultdict

from host.traffic.plan import Channel, Plan

BUS_BYTES = 4
FIXED, INCR = 0, 1
SLVERR = 2


def low(names):
    return dict.fromkeys(names.split(), 0)


def interleave(plan, items):
    """Shuffles (transaction, ...) items, keeping the order of those with one ID."""
    queues = defaultdict(list)
    for item in items:
        queues[item[0].id].append(item)
    turns = [item[0].id for item in items]
    plan.rng.shuffle(turns)
    return [queues[turn].pop(0) for turn in turns]


def axi(rng, count):
    signals = """
        arvalid arready arid:3 araddr:16 arlen:8 arsize:3 arburst:2
        rvalid rready rid:3 rlast rresp:2 rdata:32
        awvalid awready awid:3 awaddr:16 awlen:8 wvalid wready wlast wstrb:4 wdata:32
        bvalid bready bid:3 bresp:2
    """
    plan = Plan(rng, signals, low("arvalid rvalid awvalid wvalid bvalid"))
    ar, r, aw, w, b = (Channel(plan, name + "ready") for name in ["ar", "r", "aw", "w", "b"])
    for batch in plan.batches(count):
        earliest = max(r.free, b.free) - 4
        axi_reads(plan, ar, r, batch, earliest)
        axi_writes(plan, aw, w, b, batch, earliest)
    return plan


def axi_reads(plan, ar, r, batch, earliest):
    beats = []
    for _ in batch:
        tag, address, length = plan.bits(3), plan.bits(16), plan.rng.choice([1, 1, 2, 4, 7])
        size, burst = plan.rng.randrange(3), plan.rng.choice([FIXED, INCR, INCR])
        request = dict(arid=tag, araddr=address, arlen=length - 1, arsize=size, arburst=burst)
        read = plan.begin(False, *ar.send(earliest, arvalid=1, **request), address, tag)
        for beat in range(length):
            skipped = address % 2**size if beat == 0 or burst == FIXED else 0
            beats.append((read, 2**size - skipped, beat == length - 1))
    for read, size, last in interleave(plan, beats):
        response = SLVERR if plan.chance(0.05) else plan.bits(1)
        _, read.end = r.send(read.accepted, rvalid=1, rid=read.id, rlast=last, rresp=response)
        read.error |= response == SLVERR
        read.beats.append((read.end, size))


def axi_writes(plan, aw, w, b, batch, earliest):
    writes = []
    for _ in batch:
        tag, address, length = plan.bits(3), plan.bits(16), plan.rng.choice([1, 1, 3, 4])
        times = aw.send(earliest, awvalid=1, awid=tag, awaddr=address, awlen=length - 1)
        write = plan.begin(True, *times, address, tag)
        for beat in range(length):
            strobes = plan.bits(4)
            _, taken = w.send(write.start - 4, wvalid=1, wstrb=strobes, wlast=beat == length - 1)
            write.beats.append((taken, strobes.bit_count()))
        writes.append((write, max(write.accepted, taken)))
    for write, ready in interleave(plan, writes):
        write.error = plan.chance(0.1)
        _, write.end = b.send(ready + 1, bvalid=1, bid=write.id, bresp=SLVERR * write.error)


def axi_lite(rng, count):
    signals = """
        arvalid arready araddr:16 rvalid rready rresp:2 rdata:32
        awvalid awready awaddr:16 wvalid wready wstrb:4 wdata:32 bvalid bready bresp:2
    """
    plan = Plan(rng, signals, low("arvalid rvalid awvalid wvalid bvalid"))
    ar, r, aw, w, b = (Channel(plan, name + "ready") for name in ["ar", "r", "aw", "w", "b"])
    for _ in range(count // 2):
        earliest, address, strobes = max(r.free, b.free) - 8, plan.bits(16), plan.bits(4)

        read = plan.begin(False, *ar.send(earliest, arvalid=1, araddr=address), address)
        read.error = plan.chance(0.1)
        _, read.end = r.send(read.accepted, rvalid=1, rresp=SLVERR * read.error)
        read.beats.append((read.end, BUS_BYTES))

        write = plan.begin(True, *aw.send(earliest, awvalid=1, awaddr=address), address)
        write.error = plan.chance(0.1)
        _, taken = w.send(write.start - 2, wvalid=1, wstrb=strobes)
        _, write.end = b.send(max(write.accepted, taken), bvalid=1, bresp=SLVERR * write.error)
        write.beats.append((taken, strobes.bit_count()))
    return plan


def ahb(rng, count):
    """One slave's view: a quarter of the bus's transfers go to others."""
    signals = "htrans:2 hsel hready hwrite hsize:3 haddr:16 hresp hwdata:32 hrdata:32"
    plan = Plan(rng, signals, {"htrans": 0, "hready": 1, "hresp": 0})
    accepted = end = 0
    while len(plan.transactions) < count:
        ours, write, error = plan.chance(0.75), plan.chance(0.5), plan.chance(0.1)
        size, address = rng.randrange(3), plan.bits(14) * BUS_BYTES
        start = accepted + 1 + plan.delay()
        plan.pin(accepted + 1, start - 1, htrans=plan.bits(1))
        accepted = max(start, end)
        end = accepted + 1 + error + plan.delay()
        plan.pin(start, accepted, htrans=2 + plan.bits(1), hsel=ours)
        plan.pin(start, accepted, hwrite=write, hsize=size, haddr=address)
        plan.pin(accepted + 1, end - 1, hready=0)
        if error:
            plan.pin(end - 1, end, hresp=1)
        if ours:
            plan.begin(write, start, accepted, address, 0, end, error, [(end, 2**size)])
    return plan


def apb(rng, count):
    signals = "psel penable pready pwrite pstrb:4 paddr:16 pslverr pwdata:32 prdata:32"
    plan = Plan(rng, signals, low("psel"))
    end = 0
    for _ in range(count):
        write, error, address = plan.chance(0.5), plan.chance(0.1), plan.bits(16)
        strobes = plan.bits(4) if write else 0
        start = end + 1 + plan.delay()
        end = start + 1 + plan.delay()
        plan.pin(start, end, psel=1, pwrite=write, pstrb=strobes, paddr=address)
        plan.pin(start, start, penable=0)
        plan.pin(start + 1, end, penable=1, pready=0)
        plan.pin(end, end, pready=1, pslverr=error)
        size = strobes.bit_count() if write else BUS_BYTES
        plan.begin(write, start, end, address, 0, end, error, [(end, size)])
    return plan


WISHBONE = "cyc stb we sel:4 adr:16 dat:32 ack err"


def wishbone_request(plan, requests, earliest):
    write, selects, address = plan.chance(0.5), plan.bits(4), plan.bits(16)
    times = requests.send(earliest, cyc=1, stb=1, we=write, sel=selects, adr=address)
    size = selects.bit_count() if write or selects else BUS_BYTES
    return plan.begin(write, *times, address), size


def wishbone_response(plan, transaction, cycle, size):
    transaction.end, transaction.error = cycle, plan.chance(0.1)
    transaction.beats.append((cycle, size))
    plan.pin(transaction.start, cycle, cyc=1)
    plan.pin(cycle, cycle, ack=not transaction.error, err=transaction.error)


def wishbone_classic(rng, count):
    plan = Plan(rng, WISHBONE, low("cyc stb ack err"))
    requests = Channel(plan, "ack")
    for _ in range(count):
        transaction, size = wishbone_request(plan, requests, 0)
        wishbone_response(plan, transaction, transaction.accepted, size)
    return plan


def wishbone_pipelined(rng, count):
    plan = Plan(rng, WISHBONE + " stall", low("cyc stb ack err"))
    requests = Channel(plan, "stall", taking=0)
    end = 0
    for _ in range(count):
        transaction, size = wishbone_request(plan, requests, end - 8)
        end = max(transaction.accepted, end + 1) + plan.delay()
        wishbone_response(plan, transaction, end, size)
    return plan


def obi(rng, count):
    signals = "req gnt we be:4 addr:16 wdata:32 rvalid rready err rdata:32"
    plan = Plan(rng, signals, low("req rvalid"))
    requests, responses = Channel(plan, "gnt"), Channel(plan, "rready")
    for _ in range(count):
        write, enables, address = plan.chance(0.5), rng.randint(1, 15), plan.bits(16)
        times = requests.send(responses.free - 8, req=1, we=write, be=enables, addr=address)
        access = plan.begin(write, *times, address)
        access.error = plan.chance(0.1)
        _, access.end = responses.send(access.accepted + 1, rvalid=1, err=access.error)
        access.beats.append((access.end, enables.bit_count()))
    return plan


PUT_PARTIAL_DATA, GET = 1, 4
ACCESS_ACK, ACCESS_ACK_DATA = 0, 1


def tilelink(rng, count):
    signals = """
        a_valid a_ready a_opcode:3 a_size:3 a_source:3 a_address:16 a_mask:4 a_data:32
        d_valid d_ready d_opcode:3 d_size:3 d_source:3 d_denied d_data:32
    """
    plan = Plan(rng, signals, low("a_valid d_valid"))
    a, d = Channel(plan, "a_ready"), Channel(plan, "d_ready")
    for batch in plan.batches(count):
        sources = rng.sample(range(8), len(batch))
        requests = [tilelink_request(plan, a, source, d.free) for source in sources]
        for access, size in interleave(plan, requests):
            tilelink_response(plan, d, access, size)
    return plan


def tilelink_beats(size):
    return range(max(1, 2**size // BUS_BYTES))


def tilelink_request(plan, a, source, earliest):
    write, size, address = plan.chance(0.5), plan.rng.randrange(5), plan.bits(12) * 16
    header = dict(a_valid=1, a_size=size, a_source=source, a_address=address)
    if not write:
        return plan.begin(False, *a.send(earliest, a_opcode=GET, **header), address, source), size
    masks = [plan.bits(min(2**size, BUS_BYTES)) for _ in tilelink_beats(size)]
    times = [a.send(earliest, a_opcode=PUT_PARTIAL_DATA, a_mask=mask, **header) for mask in masks]
    access = plan.begin(True, *times[0], address, source)
    access.beats = [(time[1], mask.bit_count()) for time, mask in zip(times, masks, strict=True)]
    return access, size


def tilelink_response(plan, d, access, size):
    access.error = plan.chance(0.1)
    header = dict(d_valid=1, d_size=size, d_source=access.id, d_denied=access.error)
    if access.write:
        _, access.end = d.send(access.beats[-1][0], d_opcode=ACCESS_ACK, **header)
        return
    for _ in tilelink_beats(size):
        _, access.end = d.send(access.accepted, d_opcode=ACCESS_ACK_DATA, **header)
        access.beats.append((access.end, min(2**size, BUS_BYTES)))


def avalon(rng, count):
    signals = """
        read write waitrequest address:16 burstcount:4 byteenable:4 writedata:32
        readdatavalid readdata:32
    """
    plan = Plan(rng, signals, low("read write readdatavalid"))
    commands, data = Channel(plan, "waitrequest", taking=0), Channel(plan, None)
    for _ in range(count):
        header = dict(address=plan.bits(16), burstcount=rng.choice([1, 1, 2, 5]))
        (avalon_write if plan.chance(0.5) else avalon_read)(plan, commands, data, header)
    return plan


def avalon_read(plan, commands, data, header):
    enables = plan.rng.randint(1, 15)
    times = commands.send(data.free - 8, read=1, byteenable=enables, **header)
    read = plan.begin(False, *times, header["address"])
    for _ in range(header["burstcount"]):
        _, read.end = data.send(read.accepted + 1, readdatavalid=1)
        read.beats.append((read.end, enables.bit_count()))


def avalon_write(plan, commands, data, header):
    """Only the first beat of a burst carries its address and count."""
    enables = plan.bits(4)
    times = commands.send(data.free - 8, write=1, byteenable=enables, **header)
    write = plan.begin(True, *times, header["address"])
    write.beats.append((write.accepted, enables.bit_count()))
    for _ in range(header["burstcount"] - 1):
        enables = plan.bits(4)
        _, taken = commands.send(0, write=1, byteenable=enables)
        write.beats.append((taken, enables.bit_count()))
    write.end = write.beats[-1][0]


# Each with the protocol that it must be taken for, and the handshake signal that starts things.
GENERATORS = {
    axi: ("axi", "arvalid"),
    axi_lite: ("axi-lite", "awvalid"),
    ahb: ("ahb", "hsel"),
    apb: ("apb", "psel"),
    wishbone_classic: ("wishbone", "stb"),
    wishbone_pipelined: ("wishbone", "stb"),
    obi: ("obi", "req"),
    tilelink: ("tilelink", "a_valid"),
    avalon: ("avalon", "read"),
}
