"""The block's register ports, each driven by its public bus library, behind one interface."""

import logging
import random

from cocotbext.apb import ApbBus, ApbMaster
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.wishbone.driver import WBOp, WishboneMaster


class PlainNames:
    """Shows a module's ports without their _i and _o, which is how the libraries look for them."""

    def __init__(self, dut, hidden=(), **aliases):
        self._name, self._log = dut._name, dut._log
        for port in dut:
            name = port._name[:-2]
            if port._name.endswith(("_i", "_o")) and name not in hidden:
                setattr(self, name, port)
        vars(self).update(aliases)


def pauses():
    while True:
        yield random.random() < 0.3


def stall_at_random(axi_end):
    """Makes every channel of an AXI master or memory pause now and then, and quietens its log."""
    writes, reads = axi_end.write_if, axi_end.read_if
    writes.log.setLevel(logging.WARNING)
    reads.log.setLevel(logging.WARNING)
    for channel in (writes.aw_channel, writes.w_channel, writes.b_channel):
        channel.set_pause_generator(pauses())
    for channel in (reads.ar_channel, reads.r_channel):
        channel.set_pause_generator(pauses())


class Apb:
    def __init__(self, dut):
        self.master = ApbMaster(ApbBus.from_entity(PlainNames(dut)), dut.clk_i)
        self.master.log.setLevel(logging.WARNING)

    async def read(self, address):
        return int.from_bytes(await self.master.read(address), "little")

    async def write(self, address, value):
        await self.master.write(address, value)

    async def write_byte_expecting_error(self, address, value):
        await self.master.write(address, value, strb=1, error_expected=True)


class AxiLite:
    def __init__(self, dut):
        self.master = AxiLiteMaster(AxiLiteBus.from_entity(PlainNames(dut)), dut.clk_i)
        stall_at_random(self.master)

    async def read(self, address):
        reply = await self.master.read(address, 4)
        assert reply.resp == AxiResp.OKAY
        return int.from_bytes(reply.data, "little")

    async def write(self, address, value):
        reply = await self.master.write(address, value.to_bytes(4, "little"))
        assert reply.resp == AxiResp.OKAY

    async def write_byte_expecting_error(self, address, value):
        reply = await self.master.write(address, bytes([value]))
        assert reply.resp == AxiResp.SLVERR


class Wishbone:
    ACK, ERR = 1, 2

    def __init__(self, dut):
        """A classic or a pipelined master; the library tells them apart by the stall signal."""
        hidden = () if random.getrandbits(1) else ("wb_stall",)
        ports = PlainNames(dut, hidden, wb_datwr=dut.wb_dat_i, wb_datrd=dut.wb_dat_o)
        self.master = WishboneMaster(ports, "wb", dut.clk_i, timeout=10)

    async def access(self, operation, answer):
        (reply,) = await self.master.send_cycle([operation])
        assert reply.ack == answer
        return reply.datrd

    async def read(self, address):
        return int(await self.access(WBOp(address), self.ACK))

    async def write(self, address, value):
        await self.access(WBOp(address, value), self.ACK)

    async def write_byte_expecting_error(self, address, value):
        await self.access(WBOp(address, value, sel=1), self.ERR)


def connect(dut):
    if hasattr(dut, "psel_i"):
        return Apb(dut)
    return Wishbone(dut) if hasattr(dut, "wb_cyc_i") else AxiLite(dut)
