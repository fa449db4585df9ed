# Linux list prices, local SSD included. A type named BASE+Nlssd is BASE with N disks of 375 GiB.
# Each machine's `source` names entries of `sources`.
format_version: 1
region: us-central1
sources:
  cyclenerd: Cyclenerd/google-cloud-pricing-cost-calculator at fd66b26f, June-July 2026
  google: the limits published in Google's Z3 and Local SSD documentation
  skyplane: second-hand, from notes on Skyplane (NSDI 2023)
egress:
  - {from: 0 GiB, price: 0.12 USD/GiB, source: cyclenerd}
  - {from: 1024 GiB, price: 0.11 USD/GiB, source: cyclenerd}
  - {from: 10240 GiB, price: 0.08 USD/GiB, source: cyclenerd}
object_store: {monthly_price: 0.020 USD/GiB, source: "regional Cloud Storage as commonly quoted in mid-2026; not checked"}
machines:
  - name: z3-highmem-8-highlssd  # Sapphire Rapids
    arch: amd64
    vcpus: 8
    cores: 4
    vector_bits: 512
    memory: 64 GiB
    storage: 3000 GiB
    sequential_read: 3000 MiB/s
    sequential_write: 2500 MiB/s
    egress: 7 Gbps
    price: {on-demand: 1.1519 USD/h, 1y: 0.7257 USD/h, 3y: 0.5184 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: z3-highmem-16-highlssd  # Sapphire Rapids
    arch: amd64
    vcpus: 16
    cores: 8
    vector_bits: 512
    memory: 128 GiB
    storage: 6000 GiB
    sequential_read: 6000 MiB/s
    sequential_write: 5000 MiB/s
    egress: 7 Gbps
    price: {on-demand: 2.3039 USD/h, 1y: 1.4514 USD/h, 3y: 1.0367 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: z3-highmem-22-highlssd  # Sapphire Rapids
    arch: amd64
    vcpus: 22
    cores: 11
    vector_bits: 512
    memory: 176 GiB
    storage: 9000 GiB
    sequential_read: 9000 MiB/s
    sequential_write: 7500 MiB/s
    egress: 7 Gbps
    price: {on-demand: 3.25 USD/h, 1y: 2.0475 USD/h, 3y: 1.4625 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: z3-highmem-32-highlssd  # Sapphire Rapids
    arch: amd64
    vcpus: 32
    cores: 16
    vector_bits: 512
    memory: 256 GiB
    storage: 12000 GiB
    sequential_read: 12000 MiB/s
    sequential_write: 10000 MiB/s
    egress: 7 Gbps
    price: {on-demand: 4.6077 USD/h, 1y: 2.9029 USD/h, 3y: 2.0735 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: z3-highmem-44-highlssd  # Sapphire Rapids
    arch: amd64
    vcpus: 44
    cores: 22
    vector_bits: 512
    memory: 352 GiB
    storage: 18000 GiB
    sequential_read: 18000 MiB/s
    sequential_write: 15000 MiB/s
    egress: 7 Gbps
    price: {on-demand: 6.5 USD/h, 1y: 4.095 USD/h, 3y: 2.925 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: z3-highmem-88-highlssd  # Sapphire Rapids
    arch: amd64
    vcpus: 88
    cores: 44
    vector_bits: 512
    memory: 704 GiB
    storage: 36000 GiB
    sequential_read: 36000 MiB/s
    sequential_write: 30000 MiB/s
    egress: 7 Gbps
    price: {on-demand: 13.0 USD/h, 1y: 8.19 USD/h, 3y: 5.85 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: z3-highmem-44-standardlssd  # Sapphire Rapids
    arch: amd64
    vcpus: 44
    cores: 22
    vector_bits: 512
    memory: 352 GiB
    storage: 9000 GiB
    sequential_read: 9000 MiB/s
    sequential_write: 7500 MiB/s
    egress: 7 Gbps
    price: {on-demand: 5.5137 USD/h, 1y: 3.4736 USD/h, 3y: 2.4812 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: c3-standard-44-lssd  # Sapphire Rapids
    arch: amd64
    vcpus: 44
    cores: 22
    vector_bits: 512
    memory: 176 GiB
    storage: 3000 GiB
    sequential_read: 2650 MiB/s
    sequential_write: 1400 MiB/s
    egress: 7 Gbps
    price: {on-demand: 2.5465 USD/h, 1y: 1.6043 USD/h, 3y: 1.1459 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: c3-standard-88-lssd  # Sapphire Rapids
    arch: amd64
    vcpus: 88
    cores: 44
    vector_bits: 512
    memory: 352 GiB
    storage: 6000 GiB
    sequential_read: 6240 MiB/s
    sequential_write: 3120 MiB/s
    egress: 7 Gbps
    price: {on-demand: 5.0929 USD/h, 1y: 3.2086 USD/h, 3y: 2.2918 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: c3d-standard-60-lssd  # Genoa
    arch: amd64
    vcpus: 60
    cores: 30
    vector_bits: 256
    memory: 240 GiB
    storage: 1500 GiB
    sequential_read: 2650 MiB/s
    sequential_write: 1400 MiB/s
    egress: 7 Gbps
    price: {on-demand: 2.8883 USD/h, 1y: 1.8196 USD/h, 3y: 1.2996 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: c3d-standard-180-lssd  # Genoa
    arch: amd64
    vcpus: 180
    cores: 90
    vector_bits: 256
    memory: 720 GiB
    storage: 6000 GiB
    sequential_read: 6240 MiB/s
    sequential_write: 3120 MiB/s
    egress: 7 Gbps
    price: {on-demand: 8.8294 USD/h, 1y: 5.5622 USD/h, 3y: 3.9728 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: c4a-standard-32-lssd  # Google Axion
    arch: arm64
    vcpus: 32
    cores: 32
    vector_bits: 128
    memory: 128 GiB
    storage: 2250 GiB
    sequential_read: 3900 MiB/s
    sequential_write: 1980 MiB/s
    egress: 7 Gbps
    price: {on-demand: 1.8067 USD/h, 1y: 1.1916 USD/h, 3y: 0.8132 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google, six times one disk; egress: skyplane"
  - name: c4a-standard-72-lssd  # Google Axion
    arch: arm64
    vcpus: 72
    cores: 72
    vector_bits: 128
    memory: 288 GiB
    storage: 6000 GiB
    sequential_read: 10400 MiB/s
    sequential_write: 5280 MiB/s
    egress: 7 Gbps
    price: {on-demand: 4.2191 USD/h, 1y: 2.7829 USD/h, 3y: 1.899 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: n2d-standard-32+16lssd  # Rome or Milan
    arch: amd64
    vcpus: 32
    cores: 16
    vector_bits: 256
    memory: 128 GiB
    storage: 6000 GiB
    sequential_read: 6240 MiB/s
    sequential_write: 3120 MiB/s
    egress: 7 Gbps
    price: {on-demand: 2.0094 USD/h, 1y: 1.2659 USD/h, 3y: 0.9043 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: n2d-highcpu-64+24lssd  # Rome or Milan
    arch: amd64
    vcpus: 64
    cores: 32
    vector_bits: 256
    memory: 64 GiB
    storage: 9000 GiB
    sequential_read: 9360 MiB/s
    sequential_write: 4680 MiB/s
    egress: 7 Gbps
    price: {on-demand: 2.9823 USD/h, 1y: 1.8788 USD/h, 3y: 1.3421 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
  - name: c2d-highcpu-32+8lssd  # Milan
    arch: amd64
    vcpus: 32
    cores: 16
    vector_bits: 256
    memory: 64 GiB
    storage: 3000 GiB
    sequential_read: 2650 MiB/s
    sequential_write: 1400 MiB/s
    egress: 7 Gbps
    price: {on-demand: 1.5282 USD/h, 1y: 0.9627 USD/h, 3y: 0.6876 USD/h}
    source: "June-July 2026; shape and prices: cyclenerd; disk: google; egress: skyplane"
