"""Writes the seeds of fuzz_config.c into the folder that the argument names."""

import sys
from pathlib import Path

BLOCK = """\
version: 1
ports:
  - &first
    name: top.cpu
    protocol: AXI
    clock: top.clk
    reset: none
    reset_active: low
    signals:
      arvalid: top.go
      arready: "~top.stall[1]"
  - <<: *first
    name: top.dma
    ignore: yes
arbiters:
  - name: top.arbiter
    grant: [top.g0, top.g1]
    request: top.req
    masters: [cpu, dma]
  - {name: other, encoded_grant: top.owner, grant_valid: top.busy}
ranges:
  - {name: rom, from: 0x0, to: 0xffff_ffff, ports: 'top.*'}
"""

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
(folder / "block").write_text(BLOCK)
(folder / "windows").write_text("---\n" + BLOCK, encoding="utf-8-sig", newline="\r\n")
(folder / "utf-16").write_text(BLOCK, encoding="utf-16")
(folder / "json").write_text('{"ranges": [{"name": "a", "from": 1, "to": 2}], "ports": null}')
