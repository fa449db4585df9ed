# With two domains a viewer downloads twice the bitrate, so the last group cannot keep up with a 4 Mbps film.
links:
  - {share: 70%, rate: 100 Mbps, latency: 20 ms}
  - {share: 28%, rate: 12 Mbps, latency: 80 ms, jitter: 50 ms}
  - {share: 2%, rate: 6 Mbps, latency: 150 ms, jitter: 200 ms}
