discount: 50%
"128": {1: 60 Gbps, 16: 600 Gbps, 256: 1500 Gbps, 4096: 2400 Gbps}
"256": {1: 60 Gbps, 16: 900 Gbps, 256: 2800 Gbps, 4096: 4500 Gbps}
"512": {1: 60 Gbps, 16: 1000 Gbps, 256: 4000 Gbps, 4096: 7000 Gbps}
