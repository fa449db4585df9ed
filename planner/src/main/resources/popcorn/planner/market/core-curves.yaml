# What one core does, for machines that nobody has calibrated. Each row is for the kernel that would run there.
format_version: 1
source: "popcorn calibrate --threads 1, on an Intel Xeon (Ice Lake, 2.6 GHz) virtual machine, 2026-12-29"
# A caution, not a measurement: that core is among the slower ones for rent, but a busy machine's cores share its memory.
discount: 25%
serving: {viewer: 2.860 ms, connection: 0.938 ms, reply: 0.159 ms, throughput: 5.08 Gbps}
# XOR throughput by batch size, with the work of loading each stripe.
xor:
  # The Java loops, as measured. With AVX-512 but no GFNI, the native kernel is taken to gain nothing.
  neon: {1: 25.8 Gbps, 4: 65 Gbps, 16: 191 Gbps, 64: 418 Gbps, 256: 645 Gbps, 1024: 899 Gbps, 4096: 1029 Gbps}
  avx512: {1: 30.8 Gbps, 4: 103 Gbps, 16: 360 Gbps, 64: 1043 Gbps, 256: 1993 Gbps, 1024: 2746 Gbps, 4096: 3020 Gbps}
  # Estimates: that core's Java loops, times what the native kernel gains over them on an AMD EPYC (Zen 5), 2026-12-31.
  # GFNI's gain is that of its 256-bit form, which on Zen 5 does as much in a cycle as 512 bits do on Ice Lake or Zen 4.
  avx2: {1: 32.7 Gbps, 4: 109 Gbps, 16: 417 Gbps, 64: 733 Gbps, 256: 2108 Gbps, 1024: 2464 Gbps}
  gfni: {1: 47.1 Gbps, 4: 149 Gbps, 16: 652 Gbps, 64: 2242 Gbps, 256: 4066 Gbps, 1024: 4613 Gbps}
# The same command on an AMD EPYC (Zen 3). The native kernel's scan and row are estimated from it in the same way.
homomorphic:
  java: {scan: 3.58 Gbps, product: 21.9 Gbps, reply: 1.41 Gbps, row: 1.1 ms}
  native: {scan: 6.22 Gbps, product: 32 Gbps, reply: 2.36 Gbps, row: 0.313 ms}
