version: 1
window: 10us
rules:
  - name: the panel is fed
    port: demo.pixel
    every: window
    min_bandwidth: 60MB/s
  - name: the CPU is not starved
    master: cpu
    every: run
    min_bandwidth: 40MB/s
    max_p99_latency: 1us
    max_wait: 250cycles
  - port: '*'
    max_errors: 0
