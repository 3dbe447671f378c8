version: 1
window: 20cycles
rules:
  - name: reads
    port: tb.cpu
    direction: read
    min_bandwidth: 1MB/s
    max_bandwidth: 1GB/s
    min_load: 1%
    max_load: 100%
    min_transactions: 1
    max_transactions: 1000
    max_latency: 1us
    max_mean_latency: 50cycles
    max_p50_latency: 50cycles
    max_p90_latency: 50cycles
    max_p99_latency: 50cycles
    max_p999_latency: 50cycles
    max_errors: 0
    max_unfinished: 0
  - {port: '*', may_be_idle: true, every: run, max_orphans: 0}
  - {port: tb.pixel, max_stalled: 90%}
  - {arbiter: '*gnt', master: cpu, min_share: 1%, max_share: 99%}
  - {master: dma, every: window, max_waited: 100%, max_wait: 0cycles}
  - cpu: 0
    max_dispatch_disabled: 1us
    max_mean_dispatch_disabled: 1us
    max_interrupt_time: 1us
    max_mean_interrupt_time: 1us
    max_interrupt_delay: 1us
