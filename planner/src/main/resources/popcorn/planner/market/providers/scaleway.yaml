# Elastic Metal. Prices are net of VAT, and include an address. What is paid for is the port.
format_version: 1
provider: scaleway
ordering: >-
  A type's ending, such as +5G, is its public bandwidth option. Install the system with RAID 0 over all disks, and not the
  default RAID 1: the plan counts on their space and speed. On an EM-I226E, list the two large disks under popcorn_disks.
sources:
  - {name: api, date: 2026-04-07, strength: vendor, cite: "Scaleway's API as scaleway/terraform-provider-scaleway at 21aaf5a05 records it. A repricing in June 2026 is reported, and is not reflected."}
  - {name: faq, date: 2025-09-24, strength: vendor, cite: "the Elastic Metal FAQ in scaleway/docs-content at 0559e910"}
  - {name: store, date: 2026-08-14, strength: second-hand, cite: "mixxor/eu-cloud-prices at ec4a406a, which may be stale"}
object_store: {tiers: {0 GB: 0.01 EUR/GB}, source: store}
every_machine:
  arch: amd64
  vector_bits: 256
  traffic: unlimited
  evidence: {shape: api, network: api, price: api, traffic: faq}
  ports:
    - &1g {line_rate: 1 Gbps}
    - &2g {line_rate: 2 Gbps, price: 0.274 EUR/h}
    - &3g {line_rate: 3 Gbps, price: 0.411 EUR/h}
    - &4g {line_rate: 4 Gbps, price: 0.548 EUR/h}
    - &5g {line_rate: 5 Gbps, price: 0.685 EUR/h}
    - &10g {line_rate: 10 Gbps, price: 1.233 EUR/h}
    - {line_rate: 15 Gbps, price: 1.644 EUR/h}
    - {line_rate: 20 Gbps, price: 1.918 EUR/h}
    - {line_rate: 25 Gbps, price: 2.055 EUR/h}
machines:
  - {name: EM-I220E-NVME, vcpus: 32, cores: 16, memory: 128 GB, storage: 1920 GB, disks: 2, price: 0.548 EUR/h}  # AMD EPYC 8124P
  - {name: EM-I320E-NVME, vcpus: 48, cores: 24, memory: 192 GB, storage: 3840 GB, disks: 2, price: 0.822 EUR/h}  # AMD EPYC 8224P
  - {name: EM-I226E-NVME, vcpus: 32, cores: 16, memory: 128 GB, storage: 15360 GB, disks: 2, price: 0.904 EUR/h}  # AMD EPYC 8124P; two more disks, of 960 GB, are left to the system
  - {name: EM-I420E-NVME, vcpus: 64, cores: 32, memory: 256 GB, storage: 3840 GB, disks: 2, price: 1.096 EUR/h}  # AMD EPYC 8324P
  - {name: EM-L520E-NVME, vcpus: 32, cores: 16, memory: 128 GB, storage: 15360 GB, disks: 4, price: 1.096 EUR/h,  # AMD EPYC 8124P
     ports: [*1g, *2g, *3g, *4g, *5g, *10g]}
  - {name: EM-I520E-NVME, vcpus: 96, cores: 48, memory: 384 GB, storage: 7680 GB, disks: 2, price: 1.37 EUR/h}  # AMD EPYC 8434P
  - {name: EM-I620E-NVME, vcpus: 128, cores: 64, memory: 576 GB, storage: 7680 GB, disks: 2, price: 1.644 EUR/h}  # AMD EPYC 8534P
  - {name: EM-I525E-NVME, vcpus: 96, cores: 48, memory: 384 GB, storage: 30720 GB, disks: 4, price: 1.781 EUR/h}  # AMD EPYC 8434P; it was out of stock
regions:
  - {name: fr-par-2, area: europe}
