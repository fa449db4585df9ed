# A library the size of the Popcorn paper's, on two clouds with three-year commitments, at the paper's price for traffic.
# No bundle gets that price, since replies cannot be cached: this is for comparing with the paper.
library:
  titles: 8192
  duration: 90 min
  bitrate: 4 Mbps
workload:
  concurrent_viewers: 10000
  startup_delay: 15 s
domains:
  - {name: east, provider: aws, commitment: 3y}
  - {name: central, provider: gcp, commitment: 3y}
egress_price: 0.006 USD/GB
