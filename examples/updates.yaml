# Serves a software release, in a folder named packages beside this file, from mirrors on this computer.
library:
  files: packages
  layout: blocks
  public: true
workload:
  request_rate: 1/s
domains:
  - {name: a, provider: local}
  - {name: b, provider: local}
