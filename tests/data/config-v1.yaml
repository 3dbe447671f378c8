version: 1
ports:
  - name: tb.wb
    reset: tb.hold
    reset_active: high
  - name: tb.s[0]
    ignore: true
  - name: words
    protocol: ready-valid
    clock: tb.clk
    reset: none
    signals: {valid: tb.go, ready: ~tb.full, data: tb.word}
arbiters:
  - {name: tb.gnt, grant: tb.gnt, request: tb.req, masters: [cpu, dma]}
  - {name: encoded, clock: tb.clk, encoded_grant: tb.owner, grant_valid: tb.owned}
ranges:
  - {name: all, from: 0, to: 0xffff, ports: 'tb.*'}
