# docs/operating/runbook.md says what to do about each.
groups:
  - name: popcorn
    rules:
      - alert: PopcornDown
        expr: up{job="popcorn"} == 0
        for: 1m
        labels: {severity: page}
      - alert: PopcornNotReady
        expr: popcorn_ready == 0
        for: 10m
        labels: {severity: page}
      - alert: PopcornPassesFail
        expr: increase(popcorn_passes_failed_total[10m]) > 0
        labels: {severity: page}
      - alert: PopcornPassesLate
        expr: rate(popcorn_passes_late_total[5m]) > 0.01 * rate(popcorn_batch_size_count[5m])
        for: 5m
        labels: {severity: page}
      - alert: PopcornRefusesViewers
        expr: rate(popcorn_refusals_total{reason="capacity"}[10m]) > 0.05
        for: 10m
        labels: {severity: ticket}
      - alert: PopcornKeyQueueLong
        expr: popcorn_key_queue > 32
        for: 5m
        labels: {severity: ticket}
      - alert: PopcornCannotPull
        expr: increase(popcorn_pulls_failed_total[15m]) > 10
        labels: {severity: ticket}
      # One that comes by ACME is renewed at half its life.
      - alert: PopcornCertificateExpires
        expr: >-
          popcorn_certificate_expires_seconds - time()
          < clamp_max((popcorn_certificate_expires_seconds - popcorn_certificate_begins_seconds) / 3, 28 * 86400)
        for: 10m
        labels: {severity: page}
