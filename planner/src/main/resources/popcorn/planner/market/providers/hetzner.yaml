# Prices are net of VAT.
format_version: 1
provider: hetzner
ordering: >-
  Order each server with a primary IPv4 address, and a type that ends in +10G with the 10 Gbps uplink.
confirm:
  - The fair use of a 1 Gbps port comes from one customer's account of a warning, and not from Hetzner's terms.
  - Nothing is known of how many servers Hetzner lets a new customer order.
sources:
  - {name: notes, date: 2026-11-21, strength: second-hand, cite: "public notes that cite hetzner.com, with the prices of 2026-06-15"}
  - {name: traffic, date: 2026-11-11, strength: second-hand, cite: "public notes that cite docs.hetzner.com. One report has Hetzner warning a customer past 250 TB a month on an unlimited 1 Gbps port."}
  - {name: ax42, date: 2026-10-05, strength: second-hand, cite: "one public note that cites hetzner.com"}
  - {name: cloud, date: 2026-11-11, strength: second-hand, cite: "mixxor/eu-cloud-prices at ec4a406a and public notes, taking the low end of 300 to 500 Mbps and of 20 to 60 TB"}
  - {name: store, date: 2026-08-17, strength: second-hand, cite: "mixxor/eu-cloud-prices at ec4a406a, entered by hand. It appears to include 19% VAT."}
address: {price: 1.70 EUR/month, source: notes}
object_store: {fee: 7.72 EUR/month, tiers: {0 GB: 0 EUR/GB, 1 TB: 0.0104 EUR/GB}, source: store}
every_machine:
  arch: amd64
  vector_bits: 256
  evidence: {shape: notes, network: notes, price: notes, traffic: traffic}
machines:
  - {name: AX102-1, vcpus: 32, cores: 16, vector_bits: 512, gfni: true, memory: 128 GB, storage: 3840 GB, disks: 2, disk_layout: installimage,  # Ryzen 9 7950X3D
     price: 257.3 EUR/month, setup_fee: 129 EUR,
     ports: &ports [
       {line_rate: 1 Gbps, traffic: unlimited, fair_use: 250 TB},
       {line_rate: 10 Gbps, price: 43 EUR/month, traffic: {allowance: 20 TB, price: 1 EUR/TB}}]}
  - {name: AX162-1, vcpus: 96, cores: 48, vector_bits: 512, gfni: true, memory: 128 GB, storage: 7680 GB, disks: 2, disk_layout: installimage,  # EPYC 9454P
     price: 612.3 EUR/month, setup_fee: 304 EUR, ports: *ports}
  - {name: AX42-1, vcpus: 16, cores: 8, vector_bits: 512, gfni: true, memory: 64 GB, storage: 1024 GB, disks: 2, disk_layout: installimage,  # Ryzen 7 PRO 8700GE
     price: 97.3 EUR/month, setup_fee: 49 EUR, line_rate: 1 Gbps, traffic: unlimited, fair_use: 250 TB, evidence: {shape: ax42}}
  - {name: CCX43, vcpus: 16, memory: 64 GB, storage: 360 GB, disks: 1,
     price: 276.49 EUR/month, line_rate: 300 Mbps, traffic: {allowance: 20 TB, price: 1 EUR/TB},
     evidence: &cloud {shape: cloud, network: cloud, price: cloud, traffic: cloud}}
  - {name: CCX63, vcpus: 48, memory: 192 GB, storage: 960 GB, disks: 1,
     price: 853.49 EUR/month, line_rate: 300 Mbps, traffic: {allowance: 20 TB, price: 1 EUR/TB}, evidence: *cloud}
regions:
  - {name: fsn1, area: europe, store: {endpoint: "https://fsn1.your-objectstorage.com", region: fsn1, policy: hetzner}}
  - {name: hel1, area: europe, store: {endpoint: "https://hel1.your-objectstorage.com", region: hel1, policy: hetzner}}
