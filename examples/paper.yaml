# The workload of the Popcorn paper (Gupta et al., NSDI 2016, section 6), on the machines that it measured.
library:
  titles: 8192
  duration: 90 min
  bitrate: 4 Mbps
  chunk: 1 MB
workload:
  concurrent_viewers: 10000
  startup_delay: 15 s
  playback_buffer: 0 s
domains:
  - {name: a, machines: paper-machines.yaml}
  - {name: b, machines: paper-machines.yaml}
egress_price: 0.006 USD/GB
