# Cohort batching on the same machines: every slice is read as often as the first.
scheme: cohort
