# For a plan of examples/clouds.yaml: one disk falls to half speed, and later another machine dies.
arrivals:
  duration: 4 h
faults:
  - {machine: east-1, at: 30 min, disk_speed: 50%}
  - {machine: central-2, at: 3 h, dies: true}
