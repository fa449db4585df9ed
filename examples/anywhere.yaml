# A library the size of the Popcorn paper's, at list prices, on whichever two providers in Europe are cheapest.
library:
  titles: 8192
  duration: 90 min
  bitrate: 4 Mbps
workload:
  concurrent_viewers: 10000
  startup_delay: 15 s
domains:
  - {name: a, provider: any}
  - {name: b, provider: any}
regions: [{name: europe}]
