# Arrivals from a log.
arrivals:
  trace: arrivals.csv
