# Poisson arrivals at the plan's own rate, for six hours.
arrivals:
  duration: 6 h
