# One core's XOR throughput by vector width and batch size, with the work of loading each stripe included.
format_version: 1
source: "popcorn calibrate --threads 1, once at each width, on an AMD EPYC (Zen 5) virtual machine, 2026-12-25"
# A caution, not a measurement: most cores for rent are older, and share their memory with many others.
discount: 50%
"128": {1: 52.9 Gbps, 4: 89.4 Gbps, 16: 425 Gbps, 64: 683 Gbps, 256: 1567 Gbps, 1024: 2308 Gbps, 4096: 2797 Gbps}
"256": {1: 72.6 Gbps, 4: 235 Gbps, 16: 621 Gbps, 64: 1096 Gbps, 256: 2130 Gbps, 1024: 3226 Gbps, 4096: 2897 Gbps}
# Batch 4096 is left out, since its code was still being compiled when it was timed; the rate at 1024 stands for it.
"512": {1: 75.8 Gbps, 4: 225 Gbps, 16: 629 Gbps, 64: 1423 Gbps, 256: 3582 Gbps, 1024: 6262 Gbps}
