# One core's XOR throughput by vector width and batch size, with the work of loading each stripe, and its cost of serving.
format_version: 1
source: "popcorn calibrate --threads 1 on AMD EPYC virtual machines: Zen 3 on 2026-12-29, and for 512 bits Zen 5 on 2026-12-25"
# A caution, not a measurement: many cores for rent are slower, and all share their memory with others.
discount: 50%
serving: {viewer: 1.183 ms, reply: 0.097 ms, throughput: 11.3 Gbps}
"128": {1: 29.6 Gbps, 4: 88.9 Gbps, 16: 237 Gbps, 64: 637 Gbps, 256: 1017 Gbps, 1024: 1404 Gbps, 4096: 1529 Gbps}
"256": {1: 32.1 Gbps, 4: 128 Gbps, 16: 386 Gbps, 64: 1096 Gbps, 256: 2376 Gbps, 1024: 3098 Gbps, 4096: 3555 Gbps}
"512": {1: 75.8 Gbps, 4: 225 Gbps, 16: 629 Gbps, 64: 1423 Gbps, 256: 3582 Gbps, 1024: 6262 Gbps}
