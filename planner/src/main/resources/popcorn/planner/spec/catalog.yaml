# A Popcorn spec. It plans as it stands: planner plan catalog.yaml
# Paths are relative to this file. A line that is commented out shows a default or an alternative.

library:
  # Say what is served in one of four ways.
  titles: 2000                 # so many titles,
  duration: 95 min             #   each this long;
  # catalog: films.csv         # a CSV, TSV or JSON table of titles and running times;
  # media: films/              # a folder of videos, fitted for the player;
  # files: films/              # or a folder, served byte for byte.
  bitrate: 4 Mbps              # or a ladder: [1.5 Mbps, 3 Mbps, 6 Mbps]
  # popularity_column: views   # with a catalog: how often each title is asked for

  # Every title must look alike on the wire, so each is padded, compressed or split to one length.
  # max_compression: 30%       # how much longer than that a title may be and still be squeezed in
  # max_split_share: 2%        # the share of titles that may be split, which hides them less well
  # languages: [en, fr]        # the sounds and subtitles to pack; without it, the main sound and every subtitle
  # min_anonymity: 1000        # hide each title among so many, and not among all; much cheaper for mixed lengths
  # growth: 10%                # room on the same machines for titles that updates add
  # yearly_growth: 15%         # price later years for a larger library

workload:
  concurrent_viewers: 5000     # people watching at the busiest time
  startup_delay: 15 s          # from pressing play to the first picture; longer is cheaper
  # availability: 99.9%        # the planner adds the spares that this takes
  # watched_share: 100%        # how much of a title people watch; less means more requests
  # viewer_links: [{share: 70%, rate: 50 Mbps}, {share: 30%, rate: 15 Mbps}]   # how fast replies are collected, and so how disks wear
  # download_lead: 25%         # deliver faster than playback, so that with a spare a lost machine stalls almost nobody
  # burst: {viewers: 3000, over: 5 min}   # a premiere, on top of the peak
  # playback_buffer: 2 s       # the part of that delay which is kept for the network
  # stall_probability: 0.001   # the share of viewers who may stall, start late or be refused
  # average_to_peak: 100%      # the month's mean load against the peak; traffic is billed on it
  # yearly_growth: 30%         # gives a total for each of three years

# Each domain holds the whole encrypted library. Viewers' choices stay private while no two collude.
domains:
  - name: a
    provider: any              # the planner's choice; or aws, gcp, oci, azure, hetzner, ovh, scaleway, hosts or local
    # region: europe           # an area, or one of the provider's regions
    # commitment: 1y           # or on-demand, monthly, 3y; unless stated, by the hour or the month, whichever is cheaper
    # discount: 0%
    # failure_rate: 5%         # of one machine, in a year
    # repair_time: 4 h
    # spare_machines: 1        # hold every slice twice, so that any one machine may fail
  - name: b                    # leave it out to serve from one domain, by homomorphic PIR
    provider: any

# Where viewers are: europe, north-america, asia-pacific or south-america. Each gets a deployment of its own.
regions: [{name: europe}]      # or [{name: europe, share: 60%}, {name: north-america, share: 40%}]

# What `any` may become.
# providers: [aws, gcp, oci]   # only these
# metered: true                # no "unlimited" traffic

# web: https://watch.example/      # where the web page is hosted, so that viewers need only a browser
# keyserver: {spare_machines: 1}   # so that any one key server may fail
# keyserver: {share_with: east}    # or, for a small library, run it on your own domain's machine
# price_change: {hetzner: 20%}     # if a provider's prices move
# exchange_rates: {EUR: 1.20}      # in dollars
