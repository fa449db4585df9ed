# EC2 machines of 2015, from Figures 8 and 9 of the Popcorn paper, which states no network cap. XOR rates at batches
# 1 and 4096 are its measurements; those at 17 and 100 are inferred from Figure 14, as 63% and 84% of the highest.
machines:
  - name: c3.8xl
    vcpus: 32
    memory: 60 GB
    storage: 640 GB
    sequential_read: 6.4 Gbps
    mixed_read_write: 2.1 Gbps
    price: 0.6281 USD/h
    xor: {1: 488 Gbps, 17: 3130 Gbps, 100: 4173 Gbps, 4096: 4968 Gbps}
  - name: i2.4xl
    vcpus: 16
    memory: 122 GB
    storage: 3200 GB
    sequential_read: 12.6 Gbps
    mixed_read_write: 8.0 Gbps
    price: 0.8451 USD/h
    xor: {1: 488 Gbps, 17: 1583 Gbps, 100: 2110 Gbps, 4096: 2512 Gbps}
  - name: i2.8xl
    vcpus: 32
    memory: 244 GB
    storage: 6400 GB
    sequential_read: 23.3 Gbps
    mixed_read_write: 16.0 Gbps
    price: 1.6902 USD/h
    xor: {1: 432 Gbps, 17: 2903 Gbps, 100: 3871 Gbps, 4096: 4608 Gbps}
