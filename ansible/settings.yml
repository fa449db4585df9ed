# The operator's own settings. Exporting again leaves this file alone. Paths are relative to this folder.

# An archive that `make dist` writes, and the distributor's public key (the line in public/manifest.pub). The archive
# for a platform brings Java and SEAL to the machines that they fit; others install Java and build SEAL.
# If they are empty, ./deploy fills in your own release of Popcorn, and the key of the first library.
popcorn_archive: ""
popcorn_manifest_key: ""

# ansible_user: admin
# ansible_ssh_private_key_file: secrets/id_ed25519

# A domain's store, which one machine can do without. Terraform supplies the first three, and on AWS and Google Cloud no keys are needed. Give servers read-only keys.
# popcorn_store: s3://films
# popcorn_store_endpoint: https://store.example.org
# popcorn_store_region: us-east-1
# popcorn_store_ca: store-ca.pem
# popcorn_store_access_key: ...
# popcorn_store_secret_key: ...

# Where there is no Terraform: blank disks to stripe for the slices. With none, a machine that was installed with this
# bundle's layout has its free space striped, and on any other /srv/popcorn is an ordinary folder.
# popcorn_disks: [/dev/nvme1n1, /dev/nvme2n1]
# Machines that differ each take the list under their id, or else under their model.
# popcorn_disks: {a-1: [/dev/nvme1n1], i1-90: [/dev/nvme0n1, /dev/nvme1n1]}

# An ordered machine's slices must be on RAID 0 over all its disks. Turn that check off if hardware or ZFS stripes them.
# popcorn_check_stripe: false

# For a domain that relays: the other domain's endpoint.json.
# popcorn_peers: other-endpoint.json

# For a plan with peers: a file of the fingerprints that may join. Without it none may, unless you let anyone.
# popcorn_approved_peers: approved-peers.txt
# popcorn_open_peers: true

# For the key server, and a domain that is the only one: a release of SEAL to build there, or a libsealc.so for its architecture.
# With neither, the archive's own is used, or 4.1.2 is built. One before 4.4 is refused unless you take the risk.
# popcorn_seal_source: SEAL-4.4.3.tar.gz
# popcorn_seal_library: libsealc.so
# popcorn_allow_old_seal: true

# With the web page: what browsers call the machines, if not what Ansible does. {id} stands for each machine's.
# popcorn_web_names: "{id}.films.example.org"
# Their certificates come from Let's Encrypt, unless you name another authority that speaks ACME.
# popcorn_acme_directory: https://acme.example.org/directory
# popcorn_acme_ca: acme-ca.pem
# popcorn_acme_email: operators@example.org
# Or bring your own, in PEM. To renew them, replace the files and run ./deploy. These may hold {id} too.
# popcorn_web_certificate: secrets/web-chain.pem
# popcorn_web_key: secrets/web.key

# For the key server: where subscribers sign in, and who may (docs/operating/subscribers.md).
# popcorn_sign_in:
#   issuer: https://login.example.org
#   client_id: popcorn
#   client_secret: ...
#   admit: [{claim: groups, value: students, streams: 2}]
# How soon someone who is removed there is out.
# popcorn_token_life: 15 min

# How long an old generation stays beyond the longest viewing. On the key server, that ends a withdrawn title's key.
# popcorn_linger: 10 min

# Runs Prometheus, with the alert rules, on the first machine. Without Terraform, firewall the admin port first.
# popcorn_prometheus: true
