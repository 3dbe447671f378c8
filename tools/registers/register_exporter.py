"""A PeakRDL exporter: Verilog macros (.vh), C macros (.h) or a manual page (.md).

PeakRDL's stock exporters write SystemVerilog and a header that needs a C library. The block is
Verilog-2005 and its driver is freestanding.
"""

import argparse
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from peakrdl.plugins.exporter import ExporterSubcommandPlugin
from systemrdl.node import AddrmapNode, FieldNode, Node, RegfileNode, RegNode

NOTICE = "Generated from rtl/{}.rdl by `make registers`. Do not edit."


@dataclass
class Register:
    """A register, or an array of them."""

    node: RegNode
    array: RegNode | RegfileNode | None

    @property
    def name(self) -> str:
        if isinstance(self.array, RegfileNode):
            return f"{self.array.inst_name}_{self.node.inst_name}"
        return self.node.inst_name

    @property
    def offset(self) -> int:
        return self.node.raw_absolute_address

    @property
    def stride(self) -> int | None:
        return self.array.array_stride if self.array else None

    @property
    def fields(self) -> list[FieldNode]:
        """The fields that need describing; a plain count has none."""
        return [field for field in self.node.fields() if field.get_property("desc")]


def registers(top: AddrmapNode) -> Iterator[Register]:
    for child in top.children():
        if isinstance(child, RegNode):
            yield Register(child, child if child.is_array else None)
        elif isinstance(child, RegfileNode):
            yield from (Register(node, child) for node in child.registers())


def constant(field: FieldNode) -> int | None:
    """The value of a field that nothing can change."""
    reset = field.get_property("reset")
    fixed = not field.is_sw_writable and not field.is_hw_writable
    return reset if fixed and isinstance(reset, int) else None


def verilog(top: AddrmapNode) -> Iterator[str]:
    prefix = top.inst_name.upper()
    yield f"// {NOTICE.format(top.inst_name)}"
    yield "// A register is its byte offset, and a field is its range of bits."
    yield f"`ifndef {prefix}_REGS_VH"
    yield f"`define {prefix}_REGS_VH"
    yield ""
    for register in registers(top):
        name = f"{prefix}_{register.name}"
        yield f"`define {name} 12'h{register.offset:03X}"
        if register.stride:
            yield f"`define {name}_STRIDE 12'h{register.stride:03X}"
        for field in register.fields:
            bits = f"{field.msb}:{field.lsb}" if field.width > 1 else f"{field.lsb}"
            yield f"`define {name}_{field.inst_name} {bits}"
            if (value := constant(field)) is not None:
                yield f"`define {name}_{field.inst_name}_VALUE {field.width}'h{value:X}"
    yield ""
    yield "`endif"


def c_header(top: AddrmapNode) -> Iterator[str]:
    prefix = top.inst_name.upper()
    yield f"/* {NOTICE.format(top.inst_name)}"
    yield " * A register is its byte offset, and a field is its mask. */"
    yield f"#ifndef {prefix}_REGS_H"
    yield f"#define {prefix}_REGS_H"
    yield ""
    for register in registers(top):
        name = f"{prefix}_{register.name}"
        if register.stride:
            yield f"#define {name}(n) (0x{register.offset:03X}u + {register.stride}u * (n))"
        else:
            yield f"#define {name} 0x{register.offset:03X}u"
        for field in register.fields:
            mask = ((1 << field.width) - 1) << field.lsb
            yield f"#define {name}_{field.inst_name} 0x{mask:08X}u"
            if (value := constant(field)) is not None:
                yield f"#define {name}_{field.inst_name}_VALUE 0x{value:X}u"
    yield ""
    yield "#endif"


def description(node: Node) -> str:
    return " ".join((node.get_property("desc") or "").split())


def place(register: Register) -> str:
    offset = f"0x{register.offset:03X}"
    if register.array is None:
        return offset
    return f"{offset} + {register.stride}n, n < {register.array.n_elements}"


def access(field: FieldNode) -> str:
    if field.get_property("woclr"):
        return "read, write 1 to clear"
    if not field.is_sw_writable:
        return "read"
    return "read, write" if field.is_sw_readable else "write"


def field_row(field: FieldNode) -> str:
    bits = f"{field.msb}:{field.lsb}" if field.width > 1 else f"{field.lsb}"
    reset = field.get_property("reset")
    shown = f"0x{reset:X}" if isinstance(reset, int) else "by parameter"
    return f"| {bits} | `{field.inst_name}` | {access(field)} | {shown} | {description(field)} |"


def markdown(top: AddrmapNode) -> Iterator[str]:
    yield f"<!-- {NOTICE.format(top.inst_name)} -->"
    yield f"# {top.get_property('name')}"
    yield ""
    yield textwrap.fill(description(top), width=100)
    yield ""
    yield "| offset | register | meaning |"
    yield "| --- | --- | --- |"
    for register in registers(top):
        yield f"| {place(register)} | `{register.name}` | {description(register.node)} |"
    for register in registers(top):
        if register.fields:
            yield from ("", f"## {register.name}", "")
            yield "| bits | field | access | reset | meaning |"
            yield "| --- | --- | --- | --- | --- |"
            yield from map(field_row, register.fields)


WRITERS = {".vh": verilog, ".h": c_header, ".md": markdown}


class Exporter(ExporterSubcommandPlugin):
    short_desc = "Write the file that -o names: .vh, .h or .md"

    def do_export(self, top_node: AddrmapNode, options: argparse.Namespace) -> None:
        output = Path(options.output)
        lines = WRITERS[output.suffix](top_node)
        output.write_text("".join(f"{line}\n" for line in lines))
