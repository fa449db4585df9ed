# shellcheck shell=bash
# A part of the rehearsal: a fleet's whole life. Packing on Slurm, updates, counts and revocations, the upgrade from the last release,
# and the shortest way to a first film are stages in files of their own.
: "${root:?}" "${work:?}" "${net:?}" "${weed:?}"
declare -A hosts=([a]="11 12" [b]="21 22" [keyserver]="31 32")

get() { popcorn get "film-$1" --token-file "${2:-tokens.json}" -o "copy-$1" 2>"get-$1.log" && cmp "copy-$1" "films/film-$1"; }

# shellcheck disable=SC2154 # rehearsal-hosts.sh has the devices.
wipe_data_disk() {
  on "$1" "$2" systemctl stop popcorn popcorn-disks
  on "$1" "$2" umount /srv/popcorn
  blkdiscard --force "${loop_of[$2]}" 2>/dev/null
  on "$1" "$2" systemctl start popcorn
  eventually 90 ready "$1" "$2"
}

# deploy BUNDLE LIBRARY [OPTION...]: a domain's operator gets only the public files that no earlier library shares.
deploy() {
  if [ "$1" = keyserver ]; then
    as_operator keyserver deploy/keyserver/deploy "$2" --signing-key signing-key.json "${@:3}" <<<yes
  else
    mkdir -p "handed/$1"
    find "$2/public" -type f -links 1 -exec cp --parents --target-directory "handed/$1" {} +
    as_operator "$1" "deploy/$1/deploy" "handed/$1/$2" "${@:3}" <<<yes
  fi
}

deploy_all() {
  local bundle
  for bundle in a b keyserver; do deploy "$bundle" "$1"; done
  grep "The service works" last.log
}

# watching COMMAND...: runs it while one viewer follows another, all of whom must get the right bytes.
watching() {
  rm -f enough
  (while [ ! -e enough ]; do get 3 || { cat get-3.log >&2 && exit 1; }; echo >>viewings; done) &
  viewers=$!
  : >viewings
  "$@"
  touch enough
  wait "$viewers"
  viewers=
  say "$(wc -l <viewings) viewings meanwhile, and none failed"
}

step "The distributor plans and exports"
mkdir films
for n in 1 2 3 4; do head -c $((n * 225000)) /dev/urandom >"films/film-$n"; done
cat >prices.yaml <<YAML
provider: rehearsal
machines:
  - {name: small, vcpus: 4, cores: 4, vector_bits: 128, memory: 10 GB, storage: 200 MB, disks: 1, line_rate: 1 Gbps, traffic: unlimited, price: 10 EUR/month}
regions: [{name: here, area: europe}]
YAML
cat >spec.yaml <<YAML
price_lists: prices.yaml
library: {files: films, bitrate: 1 Mbps, chunk: 125 kB}
workload: {concurrent_viewers: 10, startup_delay: 8 s}
domains:
  - {name: a, provider: hosts, hosts: [$net.11, $net.12], spare_machines: 1}
  - {name: b, provider: rehearsal}
keyserver: {provider: hosts, hosts: [$net.31, $net.32]}
YAML
planner plan spec.yaml -o plan.json >/dev/null
manifest_key=$(popcorn keygen -o signing-key.json)
planner export plan.json -o deploy

# shellcheck source=libexec/dev/rehearsal-slurm.sh
. "$root/libexec/dev/rehearsal-slurm.sh"
popcorn verify first --manifest-key "$manifest_key"
popcorn token first --signing-key signing-key.json --subscriber rehearsal -o tokens.json

# settle FOLDER BUNDLE BUCKET: what an operator writes in settings.yml.
settle() {
  printf 'ansible_user: admin\nansible_ssh_private_key_file: secrets/id\nwait_seconds: 180\n' >>"$1/$2/settings.yml"
  # The pinned SEAL is 4.1.2, and these hosts face no network.
  echo "popcorn_allow_old_seal: true" >>"$1/$2/settings.yml"
  [ "$2" = keyserver ] || cat >>"$1/$2/settings.yml" <<YAML
popcorn_store: s3://$3
popcorn_store_endpoint: https://$net.1:8333
popcorn_store_ca: $work/store/ca.pem
popcorn_store_access_key: $2-reader
popcorn_store_secret_key: $2-reader-secret
popcorn_disks: [/dev/data]
YAML
}

step "Hosts and a store boot"
mkdir store
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout store/key.pem -out store/ca.pem -subj /CN=store -addext "subjectAltName=IP:$net.1" 2>/dev/null
python3 - >store/s3.json <<'PYTHON'
import json
print(json.dumps({"identities": [
    {"name": f"{d}-{role}", "credentials": [{"accessKey": f"{d}-{role}", "secretKey": f"{d}-{role}-secret"}],
     "actions": [f"{action}:films-{d}" for action in actions]}
    for d in "ab" for role, actions in [("publisher", ["Read", "List", "Write"]), ("reader", ["Read", "List"])]]}))
PYTHON
"$weed" server -dir=store -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none -master.volumeSizeLimitMB=64 -volume.max=40 -volume.minFreeSpace=0 \
  -s3 -s3.ip.bind="$net.1" -s3.config=store/s3.json -s3.key.file=store/key.pem -s3.cert.file=store/ca.pem -s3.port.iceberg=0 >store/log 2>&1 &
helpers+=" $!"
for bundle in "${!hosts[@]}"; do
  mkdir -m 700 "deploy/$bundle/secrets"
  ssh-keygen -q -t ed25519 -N '' -f "deploy/$bundle/secrets/id"
  for number in ${hosts[$bundle]}; do boot "$number" "deploy/$bundle/secrets/id.pub"; done
  settle deploy "$bundle" films-"$bundle"
done
echo "popcorn_prometheus: true" >>deploy/a/settings.yml
echo "popcorn_linger: 15 s" >>deploy/keyserver/settings.yml
# The others deploy the archive for this platform, and b one that is for another.
tar -xzf foreign/popcorn-*.tar.gz -C foreign
mv foreign/*/platform/* "$(echo foreign/*/platform)/linux-s390x"
(cd foreign && tar -cf - -- */ | gzip -1 >../foreign.tar.gz)
sed -i "s|^popcorn_archive:.*|popcorn_archive: $work/foreign.tar.gz|" deploy/b/settings.yml
for bundle in "${!hosts[@]}"; do for number in ${hosts[$bundle]}; do eventually 90 on "$bundle" "$number" true; done; done
eventually 90 curl --silent --cacert store/ca.pem "https://$net.1:8333"
printf 's3.bucket.create -name films-%s\n' a b | "$weed" shell -master=127.0.0.1:9333 >>store/log 2>&1

step "./deploy names what is missing, and does nothing until it is told yes"
if deploy a first; then die "a domain was deployed before the key server."; fi
grep 'key server deploys first' last.log
sed -i.whole /popcorn_allow_old_seal/d deploy/keyserver/settings.yml
if deploy keyserver first; then die "an old SEAL was deployed unasked."; fi
grep 'SEAL before 4.4' last.log
mv deploy/keyserver/settings.yml.whole deploy/keyserver/settings.yml
deploy keyserver first
grep 'run this again' last.log
if deploy b first; then die "a machine with no address was deployed."; fi
grep 'write an address in addresses.yml for b-1' last.log
echo "b-1: $net.21" >deploy/b/addresses.yml
if as_operator b deploy/b/deploy first <<<no; then die "the deployment went on without a yes."; fi
grep 'runs up [$]12.00 a month' last.log
on b 21 test ! -e /opt/popcorn

step "A disk that holds other data is never formatted"
mkfs.ext4 -q -L theirs "${loop_of[21]}"
if deploy b first; then die "the deployment went on over a disk in use."; fi
grep -q "holds a file system" last.log
[ "$(blkid --probe --output value --match-tag LABEL "${loop_of[21]}")" = theirs ]
blkdiscard --force "${loop_of[21]}" 2>/dev/null

step "Each operator runs ./deploy, b going on from where it stopped, and a viewer fetches over TLS"
deploy_all first
cp deploy/keyserver/client.json client.json
get 2
if grep -q '"http://' client.json; then die "a link is not under TLS."; fi
[ "$(on a 11 curl --silent http://127.0.0.1:9090/api/v1/rules | grep -o '"name":"Popcorn' | wc -l)" = "$(grep -c 'alert:' "$root/ansible/roles/prometheus/files/alerts.yml")" ]

step "Servers run the archive's own Java and SEAL where those fit"
java_of() { on "$1" "$2" "readlink /proc/\$(systemctl show --value -p MainPID popcorn)/exe"; }
java_of a 11 | grep "/platform/$PLATFORM/java/"
java_of b 21 | grep '^/usr/lib/jvm/'
on keyserver 31 cmp /opt/popcorn/libsealc.so "/opt/popcorn/current/platform/$PLATFORM/seal/libsealc.so"

step "A second run changes nothing"
for bundle in a b; do
  deploy "$bundle" first
  if grep -E 'changed=[1-9]' last.log; then die "the second run changed $bundle."; fi
done
play keyserver deploy
if grep -E 'changed=[1-9]' last.log; then die "the second run changed the key server."; fi

step "No bundle or object server holds another's secrets, or any content key"
for bundle in a b keyserver; do
  { sed -s -n 2p "deploy/$bundle/secrets/ca.key" && sed -n 4p "deploy/$bundle/secrets/id" && echo "$bundle-reader-secret"; } >patterns
  for other in a b keyserver; do
    if [ "$other" != "$bundle" ] && grep -rlFf patterns "deploy/$other"; then die "$other holds a secret of $bundle."; fi
  done
done
grep -hoE '"(wrapped_keys|evaluation_key|private_key)": "[^"]+' first/secret/* signing-key.json | cut -d'"' -f4 >patterns
grep -rqFf patterns hosts/31/upper/var/lib/popcorn
if grep -rlFf patterns deploy handed hosts/{11,12,21}/upper/{etc,var/lib}; then die "a key has left the distributor."; fi
json_field token_private_key <signing-key.json >patterns
grep -rqFf patterns hosts/31/upper/{etc,var/lib}
if grep -rlFf patterns deploy/{a,b} handed hosts/{11,12,21}/upper/{etc,var/lib}; then die "a domain has the token key."; fi
json_field private_key <signing-key.json >patterns
if grep -rlFf patterns hosts/31/upper/{etc,var/lib}; then die "the key server has the manifest's key."; fi

step "A killed server comes back by itself"
on b 21 systemctl kill --signal KILL popcorn
eventually 60 on b 21 "systemctl show popcorn | grep -x NRestarts=1"
eventually 90 ready b 21
get 1

step "A wiped data disk refills"
wipe_data_disk b 21
get 1

step "A rolling upgrade with a spare fails no viewer"
mkdir next
tar -xzf popcorn-*.tar.gz -C next
echo next >"$(echo next/*)/RELEASE"
(cd next && tar -czf ../next.tar.gz -- *)
watching play a upgrade -e "popcorn_archive=$work/next.tar.gz"
for number in 11 12; do on a "$number" "grep -qF \$(readlink /opt/popcorn/current) /proc/\$(systemctl show --value -p MainPID popcorn)/cmdline && test -e /opt/popcorn/current/RELEASE"; done

step "An upgrade stops at an unhealthy host"
on a 12 systemctl stop popcorn
before=$(on a 11 systemctl show -p MainPID popcorn)
if play a upgrade; then die "the upgrade went on with a machine down."; fi
[ "$(on a 11 systemctl show -p MainPID popcorn)" = "$before" ]
on a 12 systemctl start popcorn
eventually 90 ready a 12

step "The live deployment moves to a larger plan, with a spare for b and for the key server, under an unchanged client.json"
larger=(--set workload.concurrent_viewers=20 --set domains.b.spare_machines=1 --set keyserver.spare_machines=1)
planner plan spec.yaml "${larger[@]}" -o larger.json >/dev/null
popcorn pack larger.json --reuse first --signing-key signing-key.json -o second
planner export larger.json -o deploy
echo "b-2: $net.22" >>deploy/b/addresses.yml
watching deploy_all second
if grep "$net.22" client.json; then die "viewers were given the new machine's address."; fi
on b 21 systemctl stop popcorn
get 2
on b 21 systemctl start popcorn
eventually 90 ready b 21

# shellcheck source=libexec/dev/rehearsal-updates.sh
. "$root/libexec/dev/rehearsal-updates.sh"
# shellcheck source=libexec/dev/rehearsal-subscribers.sh
. "$root/libexec/dev/rehearsal-subscribers.sh"

step "A host is replaced, and a revoked token stays refused"
remove_host 22
boot 22 deploy/b/secrets/id.pub
eventually 90 ssh-keyscan "$net.22"
if deploy b third; then die "a host with another SSH key was trusted unasked."; fi
grep -m1 -o "HOST IDENTIFICATION HAS CHANGED" last.log
deploy b third --replaced b-2
all_refuse leaver.json
on b 21 systemctl stop popcorn
get 2

step "Calibration brings back a machine file"
play keyserver calibrate -e scratch=32MB
planner plan spec.yaml --set domains.a.machines=deploy/keyserver/machines.yaml >/dev/null

# shellcheck source=libexec/dev/rehearsal-upgrade.sh
. "$root/libexec/dev/rehearsal-upgrade.sh"
# shellcheck source=libexec/dev/rehearsal-first-film.sh
. "$root/libexec/dev/rehearsal-first-film.sh"
