# Serves a folder named films, beside this file, from processes on this computer.
library:
  files: films
  bitrate: 2 Mbps
workload:
  concurrent_viewers: 20
  startup_delay: 3 s
domains:
  - {name: a, provider: local}
  - {name: b, provider: local}
