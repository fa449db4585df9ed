# What holds for every price list. docs/reference/prices.md describes those in providers/.
format_version: 1
providers: [aws, gcp, oci, azure, hetzner, ovh, scaleway]
exchange_rates:
  - {currency: EUR, usd: 1.20, date: 2026-11-11, strength: second-hand, cite: "the rate between Hetzner's own prices in dollars and in euros"}
# For an NVMe disk whose rates nobody gives.
disk:
  sequential_read: 2 GB/s
  sequential_write: 1 GB/s
  date: 2026-12
  strength: estimate
  cite: "2 GB/s read and 1 GB/s written for each NVMe disk, about what an i3en's disk of 2019 measures"
