# The operator's own settings. Exporting again leaves this file alone.

# project    = "my-project"
# ssh_ranges = ["203.0.113.7/32"]

# Optional. Without a key, ./deploy makes one in secrets/.
# ssh_public_key = "ssh-ed25519 AAAA..."
# metrics_ranges = ["203.0.113.0/24"]
# zone           = "us-central1-b"
