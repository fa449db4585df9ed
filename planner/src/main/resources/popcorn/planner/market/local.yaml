# One process on the computer at hand. The rates are cautious guesses; `popcorn calibrate` measures the real ones.
format_version: 1
machines:
  - name: local
    vcpus: 1
    cores: 1
    vector_bits: 128
    memory: 1 GB
    storage: 200 GB
    sequential_read: 2 Gbps
    sequential_write: 1 Gbps
    source: built-in guess
