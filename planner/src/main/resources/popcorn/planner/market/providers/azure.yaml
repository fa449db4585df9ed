format_version: 1
provider: azure
ordering: >-
  Give each machine a static public address and a 32 GiB Standard SSD to boot from, and list its local NVMe disks under
  popcorn_disks. Blob Storage, which the plan prices, has no S3 interface: put an S3 gateway before it, or name another store.
sources:
  - {name: karpenter, date: 2026-06-18, strength: vendor, cite: "Microsoft's Azure/karpenter-provider-azure at 352646f5"}
  - {name: docs, date: 2025-03-18, strength: vendor, cite: "MicrosoftDocs/azure-compute-docs at 0f864c9f and ab1d3891. Its disk rates are the best case."}
  - {name: notes, date: 2026-11-02, strength: second-hand, cite: "public notes that copy rows of Azure's price API for eastus, taken for Europe too"}
  - {name: quoted, date: 2026-12, strength: second-hand, cite: "the list price in eastus, as commonly quoted"}
  - {name: headers, date: 2026-12, strength: estimate, cite: "assumed: traffic is metered by the packet. No document that says so was found."}
address: {price: 0.005 USD/h, source: quoted}
boot_disk: {price: 2.40 USD/month, source: quoted}
# Azure's 50 TB are 51,200 of its GB, so those are binary.
object_store: {tiers: {0 GiB: 0.0208 USD/GiB, 51200 GiB: 0.019968 USD/GiB, 512000 GiB: 0.019136 USD/GiB}, source: notes}
networks:
  - name: microsoft
    tiers: {0 GiB: 0 USD/GiB, 100 GiB: 0.087 USD/GiB, 10335 GiB: 0.083 USD/GiB, 51295 GiB: 0.07 USD/GiB, 153695 GiB: 0.05 USD/GiB}
    source: notes
    counts_headers: headers
  - name: internet  # the routing preference of a machine's address
    tiers: {0 GiB: 0 USD/GiB, 100 GiB: 0.08 USD/GiB, 10100 GiB: 0.065 USD/GiB, 50100 GiB: 0.06 USD/GiB, 150100 GiB: 0.04 USD/GiB}
    source: notes
    counts_headers: headers
every_machine:
  arch: amd64
  vector_bits: 256
  evidence: {shape: docs, disk: docs, network: docs, price: karpenter}
machines:
  - {name: Standard_L16as_v4, vcpus: 16, vector_bits: 512, gfni: true, memory: 128 GiB,  # AMD EPYC 9004 (Genoa)
     storage: 3840 GB, disks: 4, sequential_read: 6000 MB/s, sequential_write: 3000 MB/s, line_rate: 12.5 Gbps}
  - {name: Standard_L32as_v4, vcpus: 32, vector_bits: 512, gfni: true, memory: 256 GiB,  # AMD EPYC 9004 (Genoa)
     storage: 7680 GB, disks: 8, sequential_read: 12000 MB/s, sequential_write: 6000 MB/s, line_rate: 16 Gbps}
  - {name: Standard_L48as_v4, vcpus: 48, vector_bits: 512, gfni: true, memory: 384 GiB,  # AMD EPYC 9004 (Genoa)
     storage: 11520 GB, disks: 6, sequential_read: 18000 MB/s, sequential_write: 9000 MB/s, line_rate: 28 Gbps}
  - {name: Standard_L64as_v4, vcpus: 64, vector_bits: 512, gfni: true, memory: 512 GiB,  # AMD EPYC 9004 (Genoa)
     storage: 15360 GB, disks: 8, sequential_read: 24000 MB/s, sequential_write: 12000 MB/s, line_rate: 36 Gbps}
  - {name: Standard_L16as_v3, vcpus: 16, memory: 128 GB,
     storage: 3840 GB, disks: 2, sequential_read: 4000 MB/s, line_rate: 12.5 Gbps}
  - {name: Standard_L32as_v3, vcpus: 32, memory: 256 GB,
     storage: 7680 GB, disks: 4, sequential_read: 8000 MB/s, line_rate: 16 Gbps}
  - {name: Standard_L64as_v3, vcpus: 64, memory: 512 GB,
     storage: 15360 GB, disks: 8, sequential_read: 16000 MB/s, line_rate: 32 Gbps}
regions:
  - name: eastus
    area: north-america
    machines:
      - {name: Standard_L16as_v4, price: 1.376 USD/h}
      - {name: Standard_L32as_v4, price: 2.752 USD/h}
      - {name: Standard_L48as_v4, price: 4.128 USD/h}
      - {name: Standard_L64as_v4, price: 5.504 USD/h}
      - {name: Standard_L16as_v3, price: 1.248 USD/h}
      - {name: Standard_L32as_v3, price: 2.496 USD/h}
      - {name: Standard_L64as_v3, price: 4.992 USD/h}
  - name: westeurope
    area: europe
    machines:
      - {name: Standard_L16as_v4, price: 1.632 USD/h}
      - {name: Standard_L32as_v4, price: 3.264 USD/h}
      - {name: Standard_L48as_v4, price: 4.896 USD/h}
      - {name: Standard_L64as_v4, price: 6.528 USD/h}
      - {name: Standard_L16as_v3, price: 1.488 USD/h}
      - {name: Standard_L32as_v3, price: 2.976 USD/h}
      - {name: Standard_L64as_v3, price: 5.952 USD/h}
