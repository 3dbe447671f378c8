"""One small recording, as many tools write it. Each entry of SAME reads as EXPECTED."""

import re

HEADER = """\
$date today $end
$version a simulator $end
$timescale 1ns $end
$scope module top $end
$var wire 1 ! clk $end
$var wire 4 % data [3:0] $end
$var wire 1 & valid $end
$upscope $end
$enddefinitions $end
"""
VALUES = """\
#0
$dumpvars
0!
bx %
0&
$end
#5
1!
b11 %
#10
0!
1&
#15
1!
b1z00 %
#20
"""
PLAIN = HEADER + VALUES
EXPECTED = """\
top.clk 1
top.data 4
top.valid 1
#0
top.clk 0
top.data xxxx
top.valid 0
#5
top.clk 1
top.data 0011
#10
top.clk 0
top.valid 1
#15
top.clk 1
top.data 1x00
end 20
"""


def edited(*pairs):
    """PLAIN with each (old, new) replaced."""
    text = PLAIN
    for old, new in pairs:
        assert old in text, old
        text = text.replace(old, new)
    return text


def declaring(declaration, change=""):
    return edited(("$upscope", declaration + "\n$upscope"), ("#10\n", f"#10\n{change}\n"))


def with_codes(*codes):
    return re.sub("[!%&]", lambda old: codes["!%&".index(old[0])], PLAIN)


def in_pieces(declarations, *changes):
    olds = ["$var wire 4 % data [3:0] $end", "bx %", "b11 %", "b1z00 %"]
    return edited(*zip(olds, [declarations, *changes], strict=True))


def bit_by_bit(form):
    bits = "\n".join(f"$var wire 1 d{bit} {form % bit} $end" for bit in (3, 2, 1, 0))
    return in_pieces(bits, "xd0\nxd1\nxd2\nxd3", "1d0\n1d1\n0d2\n0d3", "0d0\n0d1\nzd2\n1d3")


EXTENDED = """\
$timescale 1ns $end
$scope module top $end
$var port 1 <0 clk $end
$var port [3:0] <1 data $end
$var port 1 <2 valid $end
$upscope $end
$enddefinitions $end
#0
$dumpports
pD 6 0 <0
pXXXX 6666 6666 <1
pL 6 0 <2
$end
#5
pU 0 6 <0
pLLHH 6600 0066 <1
#10
pD 6 0 <0
pH 0 6 <2
#15
pU 0 6 <0
pHTLL 0066 6000 <1
#20
$vcdclose #20 $end
"""

SAME = {
    "plain": PLAIN,
    # White space.
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr alone": PLAIN.replace("\n", "\r"),
    "one line": PLAIN.replace("\n", " "),
    "a word a line": PLAIN.replace(" ", "\n"),
    "tabs": PLAIN.replace(" ", "\t"),
    "indented": PLAIN.replace("\n", "\n  "),
    "trailing spaces": PLAIN.replace("\n", " \n"),
    "blank lines": PLAIN.replace("\n", "\n\n"),
    "two spaces": PLAIN.replace(" ", "  "),
    "changes beside their time": HEADER + VALUES.replace("\n", " ").replace(" #", "\n#"),
    "two scalars on a line": edited(("0!\n1&", "0! 1&")),
    "a scalar and a vector on a line": edited(("1!\nb11", "1! b11")),
    "no last line end": PLAIN.rstrip(),
    "byte-order mark": "\ufeff" + PLAIN,
    "banner before it": "VCD info: dumpfile /dev/stdout opened for output.\n" + PLAIN,
    # The header.
    "no $enddefinitions": edited(("$enddefinitions $end\n", "")),
    "$enddefinitions without $end": edited(("$enddefinitions $end", "$enddefinitions")),
    "no $upscope": edited(("$upscope $end\n", "")),
    "too many $upscope": edited(("$upscope $end\n", "$upscope $end\n" * 3)),
    "no timescale": edited(("$timescale 1ns $end\n", "")),
    "$end without a space": edited(("1ns $end", "1ns$end"), ("top $end", "top$end")),
    "$end stuck to a name": edited(("clk $end", "clk$end"), ("[3:0] $end", "[3:0]$end")),
    "name that ends in $end": declaring("$var real 1 r a$end $end"),
    "stray $end": edited(("$upscope", "$end\n$upscope"), ("#10", "$end\n#10")),
    "attributes": declaring("$attrbegin misc 07 state 2 a b 0 1 1 $end\n$attrend $end"),
    "unknown command": declaring("$timezero 0 $end\n$crash $end"),
    "comment like a declaration": declaring("$comment $var wire 1 ? ghost #3 $end"),
    "unknown kind of scope": edited(("module", "clocking")),
    "scope without a kind": edited(("module top", "top")),
    "scope without a name": edited(("$scope", "$scope module $end\n$scope")),
    "scope opened twice": edited(
        ("$var wire 4", "$upscope $end $scope module top $end $var wire 4")
    ),
    "dotted names": edited(
        ("$scope module top $end\n", ""),
        (" clk", " top.clk"),
        (" data", " top.data"),
        (" valid", " top.valid"),
    ),
    "escaped names": edited((" clk", " \\clk"), (" valid", " \\valid\\")),
    "other kinds of variable": edited(("wire 1", "logic 1"), ("wire 4", "sv_enum 4")),
    "range without a space": edited((" [3:0]", "[3:0]")),
    "range with spaces": edited(("[3:0]", "[ 3 : 0 ]")),
    "range in parentheses": edited((" [3:0]", "(3:0)")),
    "range of VHDL": edited((" [3:0]", "(3 downto 0)")),
    "negative range": edited(("[3:0]", "[1:-2]")),
    "no range": edited((" [3:0]", "")),
    "packed array": edited((" [3:0]", " [1:0][1:0]")),
    "declared twice": declaring("$var wire 1 ! clk $end"),
    "bit by bit": bit_by_bit("data [%d]"),
    "bit by bit in parentheses": bit_by_bit("data(%d)"),
    "array by element": in_pieces(
        "$var wire 2 h data[1] [1:0] $end $var wire 2 l data[0] [1:0] $end",
        "bx h\nbx l",
        "b0 h\nb11 l",
        "b1z h\nb0 l",
    ),
    "real": declaring("$var real 64 r volts $end", "r1.5e-3 r\nRnan r"),
    "real of width 1": declaring("$var real 1 r volts $end", "r-inf r"),
    "string": declaring("$var string 1 s state $end", "sIDLE\\040NOW s\ns s"),
    "zero width": declaring("$var wire 0 z nothing $end", "b z\nb0 z"),
    "real parameter": declaring("$var parameter 0 p RATE $end", "r0.5 p"),
    # Identifier codes.
    "codes like syntax": with_codes("#5", "$end", "b1"),
    "codes like keywords": with_codes("$", "$var", "$dumpoff"),
    "codes that are digits": with_codes("0", "1", "10"),
    "long codes": with_codes("abcde", "abcdefg", "abcdefghijklmnop"),
    "sparse codes": with_codes("~~~~", "!!!!", "~"),
    "codes beyond ASCII": with_codes("é", "\x7f", "€"),
    # Values.
    "capitals": edited(("bx", "BX"), ("b1z", "B1Z")),
    "nine states": edited(("0&", "L&"), ("1&", "h&"), ("bx", "bUW-u"), ("b1z00", "bHZLl")),
    "scalar with a space": edited(("1!", "1 !")),
    "scalar as a vector": edited(("1!", "b1 !")),
    "too many digits": edited(("b11 ", "b" + "0" * 40 + "11 ")),
    "prefix of Python": edited(("b11", "b0b11")),
    "glitch within a time": edited(("1&", "1&\n0&\nx&\n1&")),
    "no $dumpvars": edited(("$dumpvars\n", ""), ("0&\n$end", "0&")),
    "$dumpvars without $end": edited(("0&\n$end", "0&")),
    "$dumpvars before the time": edited(("#0\n$dumpvars", "$dumpvars\n#0")),
    "values before any time": edited(("#0\n", "")),
    "$dumpall": edited(("#15", "$dumpall\n0!\nb11 %\n1&\n$end\n#15")),
    "comment among values": edited(("#10", "$comment\n#99\n1!\nb0 %\n$end\n#10")),
    "extended VCD": EXTENDED,
    # Times.
    "repeated time": edited(("1&", "#10\n1&")),
    "leading zeros": edited(("#5", "#0000000000000000000000005")),
}

# (text, the start of the message after the file's name)
REFUSED = {
    "time runs backwards": (edited(("#15", "#7")), "22: time 7 is before 10"),
    "negative time": (edited(("#15", "#-15")), "22: '#-15' is not a time"),
    "time past 64 bits": (edited(("#15", "#" + "9" * 20)), "22: time '#" + "9" * 20 + "' does not"),
    "undeclared code": (edited(("1&", "1?")), "21: no $var declares the identifier code '?'"),
    "hexadecimal": (edited(("b11", "b3f")), "18: 'b3f' is not a binary value"),
    "real for a wire": (edited(("b11", "r1")), "18: 'r1' is not a binary value"),
    "long real for a wire": (edited(("b11", "r1." + "0" * 33)), "18: 'r1.000"),
    "log among values": (edited(("#10", "PASS\n#10")), "19: expected a time or a value change"),
    "zero bytes": (edited(("#10", "\0\0\0\n#10")), "19: a zero byte in the text"),
    "two dumps joined": (PLAIN + PLAIN, "28: $timescale comes after the values began"),
    "no width": (edited(("wire 4", "wire four")), "6: $var has 'four' where its width should be"),
    "no $end": (edited(("clk $end", "clk")), "5: this declaration has no $end"),
    "unknown unit": (edited(("1ns", "1 nx")), "3: $timescale: unknown unit 'nx'"),
    "only a header's start": (HEADER[:100], "5: the file ends inside its header"),
    "escape codes": (
        edited(("#10", "\x1b[2J\n#10")),
        "19: expected a time or a value change, found '\\x1b[2J'",
    ),
}
