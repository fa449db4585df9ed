# One core's XOR throughput by vector width and batch size, with the work of loading each stripe, its cost of serving,
# and its speed at homomorphic PIR.
format_version: 1
source: "popcorn calibrate --threads 1 at each width, on an Intel Xeon (Ice Lake, 2.6 GHz) virtual machine, 2026-12-29"
# A caution, not a measurement: that core is among the slower ones for rent, but a busy machine's cores share its memory.
discount: 25%
serving: {viewer: 2.860 ms, connection: 0.938 ms, reply: 0.159 ms, throughput: 5.08 Gbps}
"128": {1: 25.8 Gbps, 4: 65 Gbps, 16: 191 Gbps, 64: 418 Gbps, 256: 645 Gbps, 1024: 899 Gbps, 4096: 1029 Gbps}
"256": {1: 29.7 Gbps, 4: 83.2 Gbps, 16: 284 Gbps, 64: 660 Gbps, 256: 1351 Gbps, 1024: 1812 Gbps, 4096: 2129 Gbps}
"512": {1: 30.8 Gbps, 4: 103 Gbps, 16: 360 Gbps, 64: 1043 Gbps, 256: 1993 Gbps, 1024: 2746 Gbps, 4096: 3020 Gbps}
# From the same command on an AMD EPYC (Zen 3) virtual machine. It has no 512-bit vectors, so they are taken to gain nothing.
homomorphic:
  "128": {scan: 3.58 Gbps, product: 21.9 Gbps, reply: 1.41 Gbps, row: 1.1 ms}
  "256": {scan: 5.18 Gbps, product: 32 Gbps, reply: 2.36 Gbps, row: 0.961 ms}
  "512": {scan: 5.18 Gbps, product: 32 Gbps, reply: 2.36 Gbps, row: 0.961 ms}
