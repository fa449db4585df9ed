# A day with a quiet night and an evening peak. Load is a share of the plan's viewers.
arrivals:
  curve:
    - {at: 0 h, load: 45%}
    - {at: 4 h, load: 10%}
    - {at: 12 h, load: 35%}
    - {at: 18 h, load: 70%}
    - {at: 21 h, load: 100%}
    - {at: 24 h, load: 45%}
