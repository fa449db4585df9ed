# Prices include local SSD. A type named BASE+Nlssd is BASE with N disks of 375 GiB.
format_version: 1
provider: gcp
sources:
  - {name: cyclenerd, date: 2026-07-30, strength: catalog, cite: "Cyclenerd/google-cloud-pricing-cost-calculator at fd66b26f. Small N2D sizes are priced in proportion."}
  - {name: google, date: 2026-07, strength: vendor, cite: "the limits in Google's Z3 and Local SSD documentation"}
  - {name: scylla, date: 2026-06-11, strength: catalog, cite: "ScyllaDB's measurements of 16 and 24 disks, scylladb/scylla-machine-image at f25b2c54"}
  - {name: skyplane, date: "2023", strength: second-hand, cite: "notes on Skyplane (NSDI 2023): 7 Gbps a machine, and at most 2 a vCPU"}
  - {name: sku, date: 2024-04-20, strength: second-hand, cite: "a copy of SKU B096-F403-ED14 for europe-north1 in SpareCores/sc-crawler at 3687b18. Beyond 500 TB Google says to contact sales."}
  - {name: quoted, date: 2026-07, strength: second-hand, cite: "the list price in us-central1, as commonly quoted"}
  - {name: headers, date: 2026-12, strength: estimate, cite: "assumed: traffic is metered by the packet. No document that says so was found."}
address: {price: 0.005 USD/h, source: quoted}
boot_disk: {price: 3.00 USD/month, source: quoted}  # 30 GiB of pd-balanced
object_store: {tiers: {0 GiB: 0.02 USD/GiB}, source: cyclenerd}
networks:
  - name: premium
    tiers: {0 GiB: 0.12 USD/GiB, 1024 GiB: 0.11 USD/GiB, 10240 GiB: 0.08 USD/GiB}
    source: cyclenerd
    counts_headers: headers
  - &standard
    name: standard
    tiers: {0 GiB: 0 USD/GiB, 200 GiB: 0.085 USD/GiB, 10240 GiB: 0.065 USD/GiB, 153600 GiB: 0.045 USD/GiB}
    source: sku
    counts_headers: headers
every_machine:
  evidence: {shape: cyclenerd, disk: google, network: skyplane, price: cyclenerd}
machines:
  - {name: z3-highmem-8-highlssd, arch: amd64, vcpus: 8, cores: 4, vector_bits: 512, gfni: true, memory: 64 GiB,  # Sapphire Rapids
     storage: 3000 GiB, sequential_read: 3000 MiB/s, sequential_write: 2500 MiB/s, line_rate: 7 Gbps}
  - {name: z3-highmem-16-highlssd, arch: amd64, vcpus: 16, cores: 8, vector_bits: 512, gfni: true, memory: 128 GiB,  # Sapphire Rapids
     storage: 6000 GiB, sequential_read: 6000 MiB/s, sequential_write: 5000 MiB/s, line_rate: 7 Gbps}
  - {name: z3-highmem-22-highlssd, arch: amd64, vcpus: 22, cores: 11, vector_bits: 512, gfni: true, memory: 176 GiB,  # Sapphire Rapids
     storage: 9000 GiB, sequential_read: 9000 MiB/s, sequential_write: 7500 MiB/s, line_rate: 7 Gbps}
  - {name: z3-highmem-32-highlssd, arch: amd64, vcpus: 32, cores: 16, vector_bits: 512, gfni: true, memory: 256 GiB,  # Sapphire Rapids
     storage: 12000 GiB, sequential_read: 12000 MiB/s, sequential_write: 10000 MiB/s, line_rate: 7 Gbps}
  - {name: z3-highmem-44-highlssd, arch: amd64, vcpus: 44, cores: 22, vector_bits: 512, gfni: true, memory: 352 GiB,  # Sapphire Rapids
     storage: 18000 GiB, sequential_read: 18000 MiB/s, sequential_write: 15000 MiB/s, line_rate: 7 Gbps}
  - {name: z3-highmem-88-highlssd, arch: amd64, vcpus: 88, cores: 44, vector_bits: 512, gfni: true, memory: 704 GiB,  # Sapphire Rapids
     storage: 36000 GiB, sequential_read: 36000 MiB/s, sequential_write: 30000 MiB/s, line_rate: 7 Gbps}
  - {name: z3-highmem-44-standardlssd, arch: amd64, vcpus: 44, cores: 22, vector_bits: 512, gfni: true, memory: 352 GiB,  # Sapphire Rapids
     storage: 9000 GiB, sequential_read: 9000 MiB/s, sequential_write: 7500 MiB/s, line_rate: 7 Gbps}
  - {name: c3-standard-44-lssd, arch: amd64, vcpus: 44, cores: 22, vector_bits: 512, gfni: true, memory: 176 GiB,  # Sapphire Rapids
     storage: 3000 GiB, sequential_read: 2650 MiB/s, sequential_write: 1400 MiB/s, line_rate: 7 Gbps}
  - {name: c3-standard-88-lssd, arch: amd64, vcpus: 88, cores: 44, vector_bits: 512, gfni: true, memory: 352 GiB,  # Sapphire Rapids
     storage: 6000 GiB, sequential_read: 4521 MB/s, sequential_write: 2759 MB/s, line_rate: 7 Gbps, evidence: {disk: scylla}}
  - {name: c3d-standard-60-lssd, arch: amd64, vcpus: 60, cores: 30, vector_bits: 512, gfni: true, memory: 240 GiB,  # Genoa
     storage: 1500 GiB, sequential_read: 2650 MiB/s, sequential_write: 1400 MiB/s, line_rate: 7 Gbps}
  - {name: c3d-standard-180-lssd, arch: amd64, vcpus: 180, cores: 90, vector_bits: 512, gfni: true, memory: 720 GiB,  # Genoa
     storage: 6000 GiB, sequential_read: 4521 MB/s, sequential_write: 2759 MB/s, line_rate: 7 Gbps, evidence: {disk: scylla}}
  - {name: c4a-standard-32-lssd, arch: arm64, vcpus: 32, cores: 32, vector_bits: 128, memory: 128 GiB,  # Google Axion
     storage: 2250 GiB, sequential_read: 3900 MiB/s, sequential_write: 1980 MiB/s, line_rate: 7 Gbps}
  - {name: c4a-standard-72-lssd, arch: arm64, vcpus: 72, cores: 72, vector_bits: 128, memory: 288 GiB,  # Google Axion
     storage: 6000 GiB, sequential_read: 10400 MiB/s, sequential_write: 5280 MiB/s, line_rate: 7 Gbps}
  - {name: n2d-standard-2+1lssd, arch: amd64, vcpus: 2, cores: 1, vector_bits: 256, memory: 8 GiB,  # Rome or Milan
     storage: 375 GiB, sequential_read: 660 MiB/s, sequential_write: 350 MiB/s, line_rate: 4 Gbps}
  - {name: n2d-standard-4+2lssd, arch: amd64, vcpus: 4, cores: 2, vector_bits: 256, memory: 16 GiB,  # Rome or Milan
     storage: 750 GiB, sequential_read: 1320 MiB/s, sequential_write: 700 MiB/s, line_rate: 7 Gbps}
  - {name: n2d-standard-8+4lssd, arch: amd64, vcpus: 8, cores: 4, vector_bits: 256, memory: 32 GiB,  # Rome or Milan
     storage: 1500 GiB, sequential_read: 2650 MiB/s, sequential_write: 1400 MiB/s, line_rate: 7 Gbps}
  - {name: n2d-standard-32+16lssd, arch: amd64, vcpus: 32, cores: 16, vector_bits: 256, memory: 128 GiB,  # Rome or Milan
     storage: 6000 GiB, sequential_read: 4521 MB/s, sequential_write: 2759 MB/s, line_rate: 7 Gbps, evidence: {disk: scylla}}
  - {name: n2d-highcpu-64+24lssd, arch: amd64, vcpus: 64, cores: 32, vector_bits: 256, memory: 64 GiB,  # Rome or Milan
     storage: 9000 GiB, sequential_read: 5922 MB/s, sequential_write: 4663 MB/s, line_rate: 7 Gbps, evidence: {disk: scylla}}
  - {name: c2d-highcpu-32+8lssd, arch: amd64, vcpus: 32, cores: 16, vector_bits: 256, memory: 64 GiB,  # Milan
     storage: 3000 GiB, sequential_read: 2650 MiB/s, sequential_write: 1400 MiB/s, line_rate: 7 Gbps}
regions:
  - name: us-central1
    area: north-america
    machines:
      - {name: z3-highmem-8-highlssd, price: {on-demand: 1.1519 USD/h, 1y: 0.7257 USD/h, 3y: 0.5184 USD/h}}
      - {name: z3-highmem-16-highlssd, price: {on-demand: 2.3039 USD/h, 1y: 1.4514 USD/h, 3y: 1.0367 USD/h}}
      - {name: z3-highmem-22-highlssd, price: {on-demand: 3.25 USD/h, 1y: 2.0475 USD/h, 3y: 1.4625 USD/h}}
      - {name: z3-highmem-32-highlssd, price: {on-demand: 4.6077 USD/h, 1y: 2.9029 USD/h, 3y: 2.0735 USD/h}}
      - {name: z3-highmem-44-highlssd, price: {on-demand: 6.5 USD/h, 1y: 4.095 USD/h, 3y: 2.925 USD/h}}
      - {name: z3-highmem-88-highlssd, price: {on-demand: 13 USD/h, 1y: 8.19 USD/h, 3y: 5.85 USD/h}}
      - {name: z3-highmem-44-standardlssd, price: {on-demand: 5.5137 USD/h, 1y: 3.4736 USD/h, 3y: 2.4812 USD/h}}
      - {name: c3-standard-44-lssd, price: {on-demand: 2.5465 USD/h, 1y: 1.6043 USD/h, 3y: 1.1459 USD/h}}
      - {name: c3-standard-88-lssd, price: {on-demand: 5.0929 USD/h, 1y: 3.2086 USD/h, 3y: 2.2918 USD/h}}
      - {name: c3d-standard-60-lssd, price: {on-demand: 2.8883 USD/h, 1y: 1.8196 USD/h, 3y: 1.2996 USD/h}}
      - {name: c3d-standard-180-lssd, price: {on-demand: 8.8294 USD/h, 1y: 5.5622 USD/h, 3y: 3.9728 USD/h}}
      - {name: c4a-standard-32-lssd, price: {on-demand: 1.8067 USD/h, 1y: 1.1916 USD/h, 3y: 0.8132 USD/h}}
      - {name: c4a-standard-72-lssd, price: {on-demand: 4.2191 USD/h, 1y: 2.7829 USD/h, 3y: 1.899 USD/h}}
      - {name: n2d-standard-2+1lssd, price: {on-demand: 0.125587 USD/h, 1y: 0.079119 USD/h, 3y: 0.056519 USD/h}}
      - {name: n2d-standard-4+2lssd, price: {on-demand: 0.251175 USD/h, 1y: 0.158238 USD/h, 3y: 0.113037 USD/h}}
      - {name: n2d-standard-8+4lssd, price: {on-demand: 0.50235 USD/h, 1y: 0.316475 USD/h, 3y: 0.226075 USD/h}}
      - {name: n2d-standard-32+16lssd, price: {on-demand: 2.0094 USD/h, 1y: 1.2659 USD/h, 3y: 0.9043 USD/h}}
      - {name: n2d-highcpu-64+24lssd, price: {on-demand: 2.9823 USD/h, 1y: 1.8788 USD/h, 3y: 1.3421 USD/h}}
      - {name: c2d-highcpu-32+8lssd, price: {on-demand: 1.5282 USD/h, 1y: 0.9627 USD/h, 3y: 0.6876 USD/h}}
  - name: europe-west4
    area: europe
    networks:
      - name: premium
        tiers: {0 GiB: 0.12 USD/GiB, 1024 GiB: 0.11 USD/GiB, 10240 GiB: 0.085 USD/GiB}
        source: cyclenerd
        counts_headers: headers
      - *standard
    machines:
      - {name: z3-highmem-8-highlssd, price: {on-demand: 1.226 USD/h, 1y: 0.7724 USD/h, 3y: 0.5517 USD/h}}
      - {name: z3-highmem-16-highlssd, price: {on-demand: 2.4519 USD/h, 1y: 1.5447 USD/h, 3y: 1.1034 USD/h}}
      - {name: z3-highmem-22-highlssd, price: {on-demand: 3.4618 USD/h, 1y: 2.1809 USD/h, 3y: 1.5578 USD/h}}
      - {name: z3-highmem-32-highlssd, price: {on-demand: 4.9039 USD/h, 1y: 3.0894 USD/h, 3y: 2.2067 USD/h}}
      - {name: z3-highmem-44-highlssd, price: {on-demand: 6.9236 USD/h, 1y: 4.3619 USD/h, 3y: 3.1156 USD/h}}
      - {name: z3-highmem-88-highlssd, price: {on-demand: 13.8473 USD/h, 1y: 8.7238 USD/h, 3y: 6.2313 USD/h}}
      - {name: z3-highmem-44-standardlssd, price: {on-demand: 5.8387 USD/h, 1y: 3.6784 USD/h, 3y: 2.6274 USD/h}}
      - {name: c3-standard-44-lssd, price: {on-demand: 2.6902 USD/h, 1y: 1.6949 USD/h, 3y: 1.2106 USD/h}}
      - {name: c3-standard-88-lssd, price: {on-demand: 5.3804 USD/h, 1y: 3.3897 USD/h, 3y: 2.4212 USD/h}}
      - {name: c3d-standard-60-lssd, price: {on-demand: 3.041 USD/h, 1y: 1.9157 USD/h, 3y: 1.3683 USD/h}}
      - {name: c3d-standard-180-lssd, price: {on-demand: 9.3037 USD/h, 1y: 5.8611 USD/h, 3y: 4.1862 USD/h}}
      - {name: c4a-standard-32-lssd, price: {on-demand: 1.897 USD/h, 1y: 1.2513 USD/h, 3y: 0.854 USD/h}}
      - {name: c4a-standard-72-lssd, price: {on-demand: 4.43 USD/h, 1y: 2.9222 USD/h, 3y: 1.9942 USD/h}}
