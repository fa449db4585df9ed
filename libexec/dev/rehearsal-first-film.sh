# shellcheck shell=bash
# A stage of the rehearsal: docs/deploy.md's eight commands, on two fresh hosts of which one has the key server too.
: "${work:?}" "${net:?}" "${seal:?}"

step "From a catalog to a first film in eight commands, with the key server on a domain's machine"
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
echo "popcorn_seal_library: $seal" >>deploy/keyserver/settings.yml

as_operator a deploy/a/deploy library --yes
as_operator b deploy/b/deploy library --yes
as_operator keyserver deploy/keyserver/deploy library --yes
popcorn token library --subscriber first -o tokens.json
popcorn get film-2 --config deploy/keyserver/client.json --token-file tokens.json -o copy
cmp copy ../films/film-2

on a 51 test -s "/var/lib/popcorn-keys/ledger.db"
if on a 51 -u popcorn ls /var/lib/popcorn-keys 2>/dev/null; then die "the object server can read the key server's folder."; fi
