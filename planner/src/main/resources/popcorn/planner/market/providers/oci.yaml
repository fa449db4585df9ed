# A type named SHAPE-N is a flexible shape with N OCPUs. Oracle's price list names no region, and an address is free.
format_version: 1
provider: oci
sources:
  - {name: oracle, date: 2026-03-29, strength: vendor, cite: "unit prices in Oracle's oracle/karpenter-provider-oci at 071ad32, multiplied out. For E5 shapes Oracle says to contact sales."}
  - {name: shapes, date: 2025-02-13, strength: vendor, cite: "a copy of Oracle's documents in jacklty/oci_doc_crawler at 8e7bbd72"}
  - {name: scylla, date: 2026-06-11, strength: catalog, cite: "ScyllaDB's measurements, scylladb/scylla-machine-image at f25b2c54"}
  - {name: cap, date: 2025-02-13, strength: estimate, cite: "the shape's own maximum. No separate cap on traffic to the internet was found."}
  - {name: list, date: 2026-01-28, strength: vendor, cite: "a copy of Oracle's price list in zoom/karpenter-oci at 26d22f5"}
  - {name: quoted, date: 2026-12, strength: second-hand, cite: "SKUs B91961 and B91962, as commonly quoted"}
  - {name: headers, date: 2026-12, strength: estimate, cite: "assumed: traffic is metered by the packet. No document that says so was found."}
boot_disk: {price: 2.1250 USD/month, source: quoted}  # 50 GB, the least, at balanced performance
# Oracle's 10 TB are 10,240 of its GB, so those are binary.
object_store: {tiers: {0 GiB: 0 USD/GiB, 10 GiB: 0.0255 USD/GiB}, source: list}
networks:
  - {tiers: {0 GiB: 0 USD/GiB, 10240 GiB: 0.0085 USD/GiB}, source: list, counts_headers: headers}
every_machine:
  arch: amd64
  vector_bits: 256
  evidence: {shape: shapes, network: cap, price: oracle}
machines:
  - {name: VM.DenseIO.E4.Flex-8, vcpus: 16, cores: 8, memory: 128 GB,  # AMD EPYC 7J13
     storage: 6800 GB, disks: 1, line_rate: 8 Gbps, price: 0.80816 USD/h}
  - {name: VM.DenseIO.E4.Flex-16, vcpus: 32, cores: 16, memory: 256 GB,  # AMD EPYC 7J13
     storage: 13600 GB, disks: 2, line_rate: 16 Gbps, price: 1.61632 USD/h}
  - {name: VM.DenseIO.E4.Flex-32, vcpus: 64, cores: 32, memory: 512 GB,  # AMD EPYC 7J13
     storage: 27200 GB, disks: 4, line_rate: 32 Gbps, price: 3.23264 USD/h}
  - {name: VM.DenseIO.E5.Flex-8, vcpus: 16, cores: 8, vector_bits: 512, gfni: true, memory: 96 GB,  # AMD EPYC 9J14
     storage: 6800 GB, line_rate: 8 Gbps, price: 0.84816 USD/h,
     sequential_read: 6966 MB/s, sequential_write: 4079 MB/s, evidence: {disk: scylla}}
  - {name: VM.DenseIO.E5.Flex-16, vcpus: 32, cores: 16, vector_bits: 512, gfni: true, memory: 192 GB,  # AMD EPYC 9J14
     storage: 13600 GB, line_rate: 16 Gbps, price: 1.69632 USD/h,
     sequential_read: 14401 MB/s, sequential_write: 8231 MB/s, evidence: {disk: scylla}}
  - {name: VM.DenseIO.E5.Flex-32, vcpus: 64, cores: 32, vector_bits: 512, gfni: true, memory: 384 GB,  # AMD EPYC 9J14
     storage: 27200 GB, line_rate: 32 Gbps, price: 3.39264 USD/h,
     sequential_read: 29354 MB/s, sequential_write: 12606 MB/s, evidence: {disk: scylla}}
  - {name: VM.DenseIO.E5.Flex-48, vcpus: 96, cores: 48, vector_bits: 512, gfni: true, memory: 576 GB,  # AMD EPYC 9J14
     storage: 40800 GB, line_rate: 48 Gbps, price: 5.08896 USD/h,
     sequential_read: 43794 MB/s, sequential_write: 21628 MB/s, evidence: {disk: scylla}}
  - {name: BM.DenseIO.E5.128, vcpus: 256, cores: 128, vector_bits: 512, gfni: true, memory: 1536 GB,  # AMD EPYC 9J14
     storage: 81600 GB, disks: 12, line_rate: 100 Gbps, price: 11.90592 USD/h}
regions:
  - {name: us-ashburn-1, area: north-america}
  - {name: eu-frankfurt-1, area: europe}
  - {name: uk-london-1, area: europe}
  - name: ap-tokyo-1
    area: asia-pacific
    networks: &dearer
      - {tiers: {0 GiB: 0 USD/GiB, 10240 GiB: 0.025 USD/GiB}, source: list, counts_headers: headers}
  - {name: sa-saopaulo-1, area: south-america, networks: *dearer}
