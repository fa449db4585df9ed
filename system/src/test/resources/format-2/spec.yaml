library: {files: films, bitrate: 8 kbps, chunk: 1 kB, min_anonymity: 2, withdrawal_margin: 1, growth: 10%}
workload: {concurrent_viewers: 1, startup_delay: 3 s, stall_probability: 1%, download_lead: 100%, burst: {viewers: 2, over: 1 min}}
domains: [{name: a, provider: local}, {name: b, provider: local}]
