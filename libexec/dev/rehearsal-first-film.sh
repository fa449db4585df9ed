# shellcheck shell=bash
# A stage of the rehearsal: docs/operating/clouds.md's commands, on fresh hosts of which one has the key server too; then the same with one domain.
: "${work:?}" "${net:?}" "${seal:?}"

step "From a catalog to a first film, with the key server on a domain's machine"
remove_hosts
mkdir "first film"
cd "first film" || exit
cat >catalog.yaml <<YAML
price_lists: ../prices.yaml
library: {files: ../films, bitrate: 1 Mbps}
workload: {concurrent_viewers: 5, startup_delay: 8 s}
domains:
  - {name: a, provider: rehearsal}
  - {name: b, provider: hosts, hosts: [$net.52]}
keyserver: {share_with: a}
YAML
planner plan catalog.yaml -o plan.json >/dev/null
popcorn pack plan.json -o library
planner export plan.json -o deploy

# What operators do by hand: get machines, and write down how to reach them.
for machine in a:51 b:52; do
  bundle=${machine%:*}
  mkdir -m 700 "deploy/$bundle/secrets"
  ssh-keygen -q -t ed25519 -N '' -f "deploy/$bundle/secrets/id"
  boot "${machine#*:}" "deploy/$bundle/secrets/id.pub"
  settle deploy "$bundle" "films-$bundle/first-film"
  eventually 90 on "$bundle" "${machine#*:}" true
done
echo "a-1: $net.51" >deploy/a/addresses.yml
echo "popcorn_allow_old_seal: true" >>deploy/keyserver/settings.yml

as_operator a deploy/a/deploy library --yes
as_operator keyserver deploy/keyserver/deploy library --yes
as_operator a deploy/a/deploy library --yes
as_operator b deploy/b/deploy library --yes
as_operator keyserver deploy/keyserver/deploy library --yes
popcorn token library --subscriber first -o tokens.json
popcorn get film-2 --config deploy/keyserver/client.json --token-file tokens.json -o copy
cmp copy ../films/film-2

on a 51 test -s "/var/lib/popcorn-keys/ledger.db"
if on a 51 -u popcorn ls /var/lib/popcorn-keys 2>/dev/null; then die "the object server can read the key server's folder."; fi

step "One domain is deployed the same way, and a peer that it has approved serves a film"
remove_hosts
mkdir "../one domain"
cd "../one domain" || exit
cat >catalog.yaml <<YAML
price_lists: ../prices.yaml
library: {files: ../films, bitrate: 1 Mbps}
workload: {concurrent_viewers: 2, startup_delay: 15 s}
domains:
  - {name: a, provider: rehearsal, peers: 1, replication: 1}
keyserver: {share_with: a}
YAML
planner plan catalog.yaml -o plan.json >/dev/null
popcorn pack plan.json -o library
planner export plan.json -o deploy
mkdir -m 700 deploy/a/secrets peer
ssh-keygen -q -t ed25519 -N '' -f deploy/a/secrets/id
boot 53 deploy/a/secrets/id.pub
settle deploy a films-a/one-domain
eventually 90 on a 53 true
echo "a-1: $net.53" >deploy/a/addresses.yml
echo "popcorn_seal_library: $seal" | tee -a deploy/a/settings.yml >>deploy/keyserver/settings.yml
echo "popcorn_allow_old_seal: true" >>deploy/keyserver/settings.yml
# A peer keeps the certificate that it finds, so it can be approved before it has run.
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout peer/tls.key -out peer/tls.pem -subj /CN=peer 2>/dev/null
openssl pkey -in peer/tls.key -pubout -outform DER | sha256sum >deploy/a/approved.txt
echo "popcorn_approved_peers: approved.txt" >>deploy/a/settings.yml

as_operator a deploy/a/deploy library --yes
as_operator keyserver deploy/keyserver/deploy library --yes
as_operator a deploy/a/deploy library --yes
as_operator keyserver deploy/keyserver/deploy library --yes
popcorn token library --subscriber first -o tokens.json
popcorn get film-2 --config deploy/keyserver/client.json --token-file tokens.json -o copy
cmp copy ../films/film-2

popcorn peer --origin "https://$net.53:8443" --config deploy/keyserver/client.json --folder peer --port 0 --allow-old-seal >peer.log 2>&1 &
helpers+=" $!"
slices=$(find library/public -name '[0-9]*.slice' | wc -l)
serves_all() { on a 53 curl --fail --silent http://127.0.0.1:9464/peers | grep -E "\"slices\": *$slices\b" | grep -q '"listed"'; }
eventually 90 serves_all
read_bytes() { on a 53 curl --fail --silent http://127.0.0.1:9464/metrics | grep '^popcorn_disk_read_bytes_total'; }
before=$(read_bytes)
popcorn get film-3 --config deploy/keyserver/client.json --token-file tokens.json -o copy
cmp copy ../films/film-3
[ "$(read_bytes)" = "$before" ] || die "the origin read slices that its peer holds."
