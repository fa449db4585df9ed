# Prices are net of VAT, and include an address. A faster port for an Advance costs more than a second server, and is left out.
format_version: 1
provider: ovh
ordering: >-
  An i1 instance that is planned by the month must be created with monthly billing.
confirm:
  - OVHcloud's terms allow it to throttle a server, and no guarantee of an instance's bandwidth is known.
  - The monthly prices of i1 instances are those of January 2026.
sources:
  - {name: api, date: 2026-08-14, strength: catalog, cite: "OVHcloud's API by way of mixxor/eu-cloud-prices at ec4a406a. The store's price is Europe's."}
  - {name: shapes, date: 2026-01-28, strength: second-hand, cite: "feoche/public-cost-indicator at a920a77. No guarantee of bandwidth was seen, and an i1 is taken to have disks of 1.9 TB."}
  - {name: monthly, date: 2026-01-28, strength: second-hand, cite: "OVHcloud's catalog as feoche/public-cost-indicator at a920a77 lists it"}
  - {name: included, date: 2026-07-24, strength: catalog, cite: "OVHcloud's words as SpareCores/sc-crawler at 4bcc0b18 quotes them"}
  - {name: notes, date: 2026-11-21, strength: second-hand, cite: "public notes that cite us.ovhcloud.com. OVHcloud's terms allow it to throttle a server."}
object_store: {tiers: {0 GiB: 0.0081 EUR/GiB}, source: api}
every_machine:
  arch: amd64
  vector_bits: 256
  traffic: unlimited
machines:
  - {name: b3-128, vcpus: 32, memory: 128 GB, storage: 400 GB, disks: 1, line_rate: 8 Gbps}
  - {name: c3-128, vcpus: 64, memory: 128 GB, storage: 400 GB, disks: 1, line_rate: 8 Gbps}
  - {name: i1-180, vcpus: 32, memory: 180 GB, storage: 7600 GB, disks: 4, line_rate: 8 Gbps}
  - {name: i1-45, vcpus: 8, memory: 45 GB, storage: 1900 GB, disks: 1, line_rate: 1 Gbps}
  - {name: i1-90, vcpus: 16, memory: 90 GB, storage: 3800 GB, disks: 2, line_rate: 2 Gbps}
  - {name: Advance-2, vcpus: 16, vector_bits: 512, gfni: true, memory: 64 GB, storage: 1920 GB, disks: 2, disk_layout: ovh, line_rate: 3 Gbps, setup_fee: 198 USD}  # AMD EPYC 4344P, the model of 2024
  - {name: Advance-3, vcpus: 24, vector_bits: 512, gfni: true, memory: 64 GB, storage: 1920 GB, disks: 2, disk_layout: ovh, line_rate: 3 Gbps, setup_fee: 255 USD}  # AMD EPYC 4464P, the model of 2024
regions:
  - name: de
    area: europe
    evidence: {shape: shapes, network: shapes, price: api, price_monthly: monthly, traffic: included}
    store: {endpoint: "https://s3.de.io.cloud.ovh.net", region: de, policy: ovh}
    machines:
      - {name: b3-128, price: 0.819 EUR/h}
      - {name: c3-128, price: 1.461 EUR/h}
      - {name: i1-180, price: {on-demand: 1.76 EUR/h, monthly: 880 EUR/month}}
      - {name: i1-45, price: {on-demand: 0.439 EUR/h, monthly: 220 EUR/month}}
      - {name: i1-90, price: {on-demand: 0.879 EUR/h, monthly: 440 EUR/month}}
  - name: us
    area: north-america
    evidence: {shape: notes, network: notes, price: notes, traffic: notes}
    store: {endpoint: "https://s3.us-east-va.io.cloud.ovh.us", region: us-east-va, policy: ovh}
    machines:
      - {name: Advance-2, price: 198 USD/month}
      - {name: Advance-3, price: 255 USD/month}
