# The operator's own settings. Exporting again leaves this file alone.

# project        = "my-project"
# ssh_public_key = "ssh-ed25519 AAAA..."
# ssh_ranges     = ["203.0.113.7/32"]

# Optional.
# metrics_ranges = ["203.0.113.0/24"]
# zone           = "us-central1-b"
