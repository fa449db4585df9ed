# shellcheck shell=bash
# A part of the rehearsal: services that people join from a link, with Pebble as the authority and oidc-provider as the provider.
: "${root:?}" "${work:?}" "${net:?}"
remove_hosts
mkdir "$work/web"
cd "$work/web" || exit
token_life=20

step "An authority, a provider and a viewer's computer start"
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout campus.key -out campus.pem -subj /CN=campus -addext "subjectAltName=IP:$net.1" 2>/dev/null
cat >pebble.json <<JSON
{"pebble": {"listenAddress": "$net.1:14000", "managementListenAddress": "$net.1:15000", "httpPort": 80, "certificate": "campus.pem", "privateKey": "campus.key",
  "retryAfter": {"authz": 1, "order": 1}, "profiles": {"default": {"validityPeriod": 7776000}, "shortlived": {"validityPeriod": 576000}}}}
JSON
PEBBLE_VA_NOSLEEP=1 "$("$root/libexec/dev/pebble")" -config pebble.json >pebble.log 2>&1 &
helpers+=" $!"
eventually 30 curl --silent --fail --cacert campus.pem --output root.pem "https://$net.1:15000/roots/0"

# accounts NAME...: those whom the provider knows from now on.
accounts() {
  python3 - "$net" "$work/web" "$@" <<'PYTHON'
import json, os, sys
net, folder, *names = sys.argv[1:]
with open(f"{folder}/provider.next", "w") as file:
    json.dump({"issuer": f"https://{net}.1:8444", "certificate": f"{folder}/campus.pem", "key": f"{folder}/campus.key",
               "client_id": "popcorn", "client_secret": "rehearsal", "redirect_uris": [f"https://{net}.{host}/v2/sign-in/return" for host in (63, 71)],
               "accounts": {name: {"groups": ["students"]} for name in names}}, file)
os.replace(f"{folder}/provider.next", f"{folder}/provider.json")
PYTHON
}
accounts student-1 student-2
"$root/libexec/dev/provider" provider.json >provider.log 2>&1 &
helpers+=" $!"

plug_in 99
mkdir -p home/.pki/nssdb
certutil -d sql:home/.pki/nssdb -N --empty-password
for authority in root campus; do certutil -d sql:home/.pki/nssdb -A -t C,, -n "$authority" -i "$authority.pem"; done
mapfile -t browser < <("$root/libexec/dev/chromium")
viewer() { HOME=$work/web/home ip netns exec host99 python3 "$root/infra/tests/viewer.py" "${browser[@]}" "$@"; }

clip() {
  "$("$root/libexec/ffmpeg")/ffmpeg" -v error -f lavfi -i "testsrc2=s=320x180:d=$2" -f lavfi -i "sine=d=$2" -c:v libx264 -preset ultrafast -b:v 300k -g 25 -pix_fmt yuv420p "$1"
}
mkdir videos
clip videos/First.mp4 40
clip videos/Second.mp4 10

# own_host BUNDLE NUMBER: boots its machine, and writes what an operator writes in settings.yml.
own_host() {
  mkdir -m 700 "deploy/$1/secrets"
  ssh-keygen -q -t ed25519 -N '' -f "deploy/$1/secrets/id"
  boot "$2" "deploy/$1/secrets/id.pub"
  cat >>"deploy/$1/settings.yml" <<YAML
ansible_user: admin
ansible_ssh_private_key_file: secrets/id
wait_seconds: 180
popcorn_allow_old_seal: true
popcorn_acme_directory: https://$net.1:14000/dir
popcorn_acme_ca: $work/web/campus.pem
YAML
  eventually 90 on "$1" "$2" true
}

name_provider() {
  cat >>deploy/keyserver/settings.yml <<YAML
popcorn_token_life: $token_life s
popcorn_sign_in:
  issuer: https://$net.1:8444
  ca: $work/web/campus.pem
  client_id: popcorn
  client_secret: rehearsal
  scopes: [groups]
  admit: [{claim: groups, value: students}]
YAML
}

serial() { openssl s_client -connect "$net.$1:$2" -CAfile "$work/web/root.pem" -verify_return_error </dev/null 2>/dev/null | openssl x509 -noout -serial; }
has_changed() { [ "$(serial "$1" "$2")" != "$3" ]; }

# attend LINK ACCOUNT BUNDLE NUMBER PORT: someone watches while that machine renews its certificate, and is then removed.
attend() {
  local before process
  before=$(serial "$4" "$5") process=$(on "$3" "$4" systemctl show -p MainPID popcorn)
  viewer "$1&pace=1" "$2" watch wait refused &
  viewers=$!
  eventually 180 test -e playing
  # With none, one is due.
  on "$3" "$4" rm /var/lib/popcorn-web/web.pem
  on "$3" "$4" systemctl start popcorn-certificate
  eventually 30 has_changed "$4" "$5" "$before"
  [ ! -e waiting ] || die "the film ended before the certificate was renewed."
  [ "$(on "$3" "$4" systemctl show -p MainPID popcorn)" = "$process" ] || die "a server was restarted for its certificate."
  eventually 180 test -e waiting
  accounts "${@:6}"
  sleep "$token_life"
  touch go-on
  wait "$viewers"
  viewers=
}

step "Two domains and a key server get certificates, and a third party hosts the page"
mkdir two
cd two || exit
cat >catalog.yaml <<YAML
library: {media: ../videos, bitrate: 1 Mbps}
workload: {concurrent_viewers: 5, startup_delay: 8 s}
web: https://$net.1:8445/
domains:
  - {name: a, provider: hosts, hosts: [$net.61]}
  - {name: b, provider: hosts, hosts: [$net.62]}
keyserver: {provider: hosts, hosts: [$net.63]}
YAML
planner plan catalog.yaml -o plan.json >/dev/null
popcorn pack plan.json -o library
planner export plan.json -o deploy
own_host a 61
own_host b 62
own_host keyserver 63
name_provider
echo "popcorn_prometheus: true" | tee -a deploy/a/settings.yml >>deploy/keyserver/settings.yml
for bundle in keyserver a b keyserver; do as_operator "$bundle" "deploy/$bundle/deploy" library --yes; done
link=$(grep '#service=' "$work/last.log")
(cd deploy/page/site && exec python3 -c '
import http.server, ssl, sys
server = http.server.ThreadingHTTPServer((sys.argv[1], 8445), http.server.SimpleHTTPRequestHandler)
tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain(sys.argv[2] + ".pem", sys.argv[2] + ".key")
server.socket = tls.wrap_socket(server.socket, server_side=True)
server.serve_forever()' "$net.1" "$work/web/campus") 2>page.log &
helpers+=" $!"
if grep -rqF "$(json_field private_key <library/secret/signing-key.json)" deploy "$work"/hosts/63/upper/{etc,var/lib}; then die "the manifest's key has left the distributor."; fi

step "A browser signs in and watches over TLS, a certificate is renewed under it, and it is refused once it is removed"
attend "$link" student-1 a 61 443 student-2
for machine in a:61 b:62; do
  on "${machine%:*}" "${machine#*:}" journalctl --unit popcorn >journal
  if grep student-1 journal; then die "a domain's log has a name."; fi
done

step "Every query of the dashboards returns data, and the simulator replays the real arrivals"
# prometheus BUNDLE NUMBER PATH: the request's parameters are on standard input.
prometheus() { on "$1" "$2" curl --silent --fail --data @- "http://127.0.0.1:9090/api/v1/$3"; }
for machine in a:61 keyserver:63; do
  python3 -c '
import json, sys, urllib.parse
for panel in json.load(sys.stdin)["panels"]:
    for target in panel["targets"]:
        print(urllib.parse.urlencode({"query": target["expr"]}))' <"deploy/${machine%:*}/dashboard.json" >queries
  [ -s queries ]
  while read -r query; do
    prometheus "${machine%:*}" "${machine#*:}" query <<<"$query" | grep -q '"value":\[[0-9.]*,"[0-9]' || die "no data for $query."
  done <queries
done
now=$(date +%s)
prometheus keyserver 63 query_range <<<"query=popcorn_viewings_total&start=$((now - 3600))&end=$now&step=15" >metrics.json
echo "arrivals: {metrics: metrics.json}" >replay.yaml
planner simulate plan.json --scenario replay.yaml 2>&1 >/dev/null | grep '1 arrival'

step "One host with no bucket, by the commands of docs/guides/operator.md"
remove_hosts
mkdir ../one
cd ../one || exit
cp -r ../videos .
cat >catalog.yaml <<YAML
library: {media: videos, bitrate: 1 Mbps}
workload: {concurrent_viewers: 2, startup_delay: 15 s}
web: keyserver
domains: [{name: library, provider: hosts, hosts: [$net.71], machines: [{name: own, vcpus: 16, cores: 16, vector_bits: 256, memory: 10 GB, storage: 200 MB, sequential_read: 10 Gbps, sequential_write: 5 Gbps}]}]
keyserver: {share_with: library}
YAML
printf 'guest-%s\n' 1 2 >students.txt
# guide HEADING: the commands under it.
guide() { awk -v heading="### $1" '/^#/ {within = $0 == heading} within && /^```/ {fenced = !fenced; next} within && fenced' "$root/docs/guides/operator.md"; }
mapfile -t commands < <(guide "From videos to links")
[ ${#commands[@]} -le 5 ] || die "the guide has more than five commands."
for command in "${commands[@]}"; do
  if [[ $command == deploy/* ]]; then
    own_host library 71
    name_provider
    echo "popcorn_allow_old_seal: true" >>deploy/keyserver/settings.yml
  fi
  as_operator library bash -c "$command" < <(yes yes)
done
link=$(sed -n '2s/.*,//p' links.csv)
attend "${link%&invitation=*}" student-2 library 71 9443 nobody | grep "the distributor's own machine"

step "Next week's update is sent without what the host has, and an invited computer goes on"
popcorn login "$link"
clip videos/Third.mp4 10
while read -r command; do as_operator library bash -c "$command" < <(yes yes); done < <(guide "Next week")
popcorn get Third -o third.mp4
[ -n "$(on library 71 find /srv/popcorn/generations -name "'*.slice'" -links +1)" ] || die "the update sent every slice again."
(cd deploy/keyserver && as_operator keyserver ansible-playbook ansible/ledger.yml </dev/null)
popcorn usage deploy/keyserver/secrets/ledger.db --format csv | tee usage.csv
[ "$(awk -F, '$2 == "all" {sum += $3} END {print sum}' usage.csv)" = 2 ] || die "usage does not have the two viewings alone."
