# Cohort batching on the same machines: viewers who arrive together move through the slices together.
scheme: cohort
