# Elastic Metal. Prices are net of VAT, and include an address. What is paid for is the port.
#
# The set-up fee of a monthly term is one month of the machine, as it was for every offer in the API's answers of July 2025.
# One note finds no such fee for the Beryllium models (EM-B), and another does. Their faster ports have no known price.
#
# The order limits are those of an account with a verified identity, from organization-quotas.mdx in scaleway/docs-content at
# 00ec3d1c (2025-10-29). It does not name the EM-B models here, EM-I525E or EM-L520E, which are given their ranges' limits.
format_version: 1
provider: scaleway
ordering: >-
  A type's ending, such as +5G, is its public bandwidth option. A server that is ordered by the month cannot go back to
  hourly billing.
confirm:
  - An account may order none of these servers until its identity is verified, and only Scaleway's support raises a quota.
  - Scaleway's API marks every server's bandwidth as shared, and no guarantee of it is known.
  - Not every model takes a custom disk layout, and the plan counts on one.
  - The prices of faster ports date from before Scaleway raised its prices in June 2026.
sources:
  - {name: iridium, date: 2026-11-13, strength: second-hand, cite: "public notes that copy Scaleway's prices of June 2026, some of them read again on this date. Ports are from its API as scaleway/terraform-provider-scaleway records it: by the hour at 21aaf5a05 (2026-04-07), and by the month at d3cd20a23 (2025-07-23)."}
  - {name: beryllium, date: 2026-10-05, strength: second-hand, cite: "public notes that cite Scaleway's price page and catalog"}
  - {name: datasheet, date: 2026-06-16, strength: vendor, cite: "the Elastic Metal datasheet in scaleway/docs-content at 0359b0d9"}
  - {name: faq, date: 2025-09-24, strength: vendor, cite: "the Elastic Metal FAQ in scaleway/docs-content at 0559e910"}
  - {name: store, date: 2026-08-14, strength: second-hand, cite: "mixxor/eu-cloud-prices at ec4a406a, which may be stale"}
object_store: {tiers: {0 GB: 0.01 EUR/GB}, source: store}
every_machine:
  arch: amd64
  vector_bits: 512
  gfni: true
  traffic: unlimited
  order_limit: 2
  disk_layout: scaleway
  evidence: {shape: datasheet, network: datasheet, price: iridium, traffic: faq}
machines:
  - {name: EM-I220E-NVME, vcpus: 32, cores: 16, memory: 128 GB, storage: 1920 GB, disks: 2,  # AMD EPYC 8124P
     price: {on-demand: 0.63 EUR/h, monthly: 229.99 EUR/month}, setup_fee: {monthly: 229.99 EUR},
     ports: &ports [
       &1g {line_rate: 1 Gbps},
       &2g {line_rate: 2 Gbps, price: {on-demand: 0.274 EUR/h, monthly: 99.99 EUR/month}},
       &3g {line_rate: 3 Gbps, price: {on-demand: 0.411 EUR/h, monthly: 149.99 EUR/month}},
       &4g {line_rate: 4 Gbps, price: {on-demand: 0.548 EUR/h, monthly: 199.99 EUR/month}},
       &5g {line_rate: 5 Gbps, price: {on-demand: 0.685 EUR/h, monthly: 249.99 EUR/month}},
       &10g {line_rate: 10 Gbps, price: {on-demand: 1.233 EUR/h, monthly: 449.99 EUR/month}},
       {line_rate: 15 Gbps, price: {on-demand: 1.644 EUR/h, monthly: 599.99 EUR/month}},
       {line_rate: 20 Gbps, price: {on-demand: 1.918 EUR/h, monthly: 699.99 EUR/month}},
       {line_rate: 25 Gbps, price: {on-demand: 2.055 EUR/h, monthly: 749.99 EUR/month}}]}
  - {name: EM-I320E-NVME, vcpus: 48, cores: 24, memory: 192 GB, storage: 3840 GB, disks: 2,  # AMD EPYC 8224P
     price: {on-demand: 0.959 EUR/h, monthly: 349.99 EUR/month}, setup_fee: {monthly: 349.99 EUR}, ports: *ports}
  - {name: EM-I420E-NVME, vcpus: 64, cores: 32, memory: 256 GB, storage: 3840 GB, disks: 2,  # AMD EPYC 8324P
     price: {on-demand: 1.233 EUR/h, monthly: 449.99 EUR/month}, setup_fee: {monthly: 449.99 EUR}, ports: *ports}
  - {name: EM-I520E-NVME, vcpus: 96, cores: 48, memory: 384 GB, storage: 7680 GB, disks: 2,  # AMD EPYC 8434P
     price: {on-demand: 1.562 EUR/h, monthly: 569.99 EUR/month}, setup_fee: {monthly: 569.99 EUR}, ports: *ports}
  - {name: EM-I525E-NVME, vcpus: 96, cores: 48, memory: 384 GB, storage: 30720 GB, disks: 4,  # AMD EPYC 8434P; it was out of stock
     price: {on-demand: 2.027 EUR/h, monthly: 739.99 EUR/month}, setup_fee: {monthly: 739.99 EUR}, ports: *ports}
  - {name: EM-I620E-NVME, vcpus: 128, cores: 64, memory: 576 GB, storage: 7680 GB, disks: 2,  # AMD EPYC 8534P
     price: {on-demand: 1.863 EUR/h, monthly: 679.99 EUR/month}, setup_fee: {monthly: 679.99 EUR}, ports: *ports}
  - {name: EM-L520E-NVME, vcpus: 32, cores: 16, memory: 128 GB, storage: 15360 GB, disks: 4,  # AMD EPYC 8124P
     price: {on-demand: 1.233 EUR/h, monthly: 449.99 EUR/month}, setup_fee: {monthly: 449.99 EUR},
     ports: [*1g, *2g, *3g, *4g, *5g, *10g], order_limit: 1}
  - {name: EM-B230E-NVME, vcpus: 16, cores: 8, memory: 64 GB, storage: 2040 GB, disks: 2,  # AMD EPYC 4345P
     price: {on-demand: 0.329 EUR/h, monthly: 119.99 EUR/month}, setup_fee: {monthly: 119.99 EUR},
     line_rate: 3 Gbps, evidence: &beryllium {price: beryllium}}
  - {name: EM-B230E-NVME-128G, vcpus: 16, cores: 8, memory: 128 GB, storage: 2040 GB, disks: 2,  # AMD EPYC 4345P
     price: {on-demand: 0.411 EUR/h, monthly: 149.99 EUR/month}, setup_fee: {monthly: 149.99 EUR},
     line_rate: 3 Gbps, evidence: *beryllium}
  - {name: EM-B330E-NVME-128G, vcpus: 24, cores: 12, memory: 128 GB, storage: 4096 GB, disks: 2,  # AMD EPYC 4465P
     price: {on-demand: 0.521 EUR/h, monthly: 189.99 EUR/month}, setup_fee: {monthly: 189.99 EUR},
     line_rate: 3 Gbps, evidence: *beryllium}
  - {name: EM-B430E-NVME-128G, vcpus: 32, cores: 16, memory: 128 GB, storage: 7680 GB, disks: 2,  # AMD EPYC 4545P
     price: {on-demand: 0.63 EUR/h, monthly: 229.99 EUR/month}, setup_fee: {monthly: 229.99 EUR},
     line_rate: 3 Gbps, evidence: *beryllium}
regions:
  - {name: fr-par-2, area: europe, store: {endpoint: "https://s3.fr-par.scw.cloud", region: fr-par, policy: scaleway}}
