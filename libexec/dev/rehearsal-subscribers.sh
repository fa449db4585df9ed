# shellcheck shell=bash
# A stage of the rehearsal: counts and revocations, with the library third/ in service on two key servers.
: "${work:?}" "${net:?}"

counts() { admin keyserver "$1" counts; }

# Asks each machine by itself, since a client would stop at the first refusal.
all_refuse() {
  local generation machine bundle token method path
  generation=$(json_field generation <third/public/manifest.json)
  for machine in a:11 a:12 b:21 b:22 keyserver:31 keyserver:32; do
    bundle=${machine%:*}
    token=$(json_field tokens "$bundle" <"$1")
    if [ "$bundle" = keyserver ]; then method=GET path=allowance; else method=PUT path=generations/$generation/lease; fi
    curl --silent --request "$method" --cacert "deploy/$bundle/secrets/ca.pem" --header "Authorization: Bearer $token" \
      "https://$net.${machine#*:}:8443/v2/$path" >answer
    grep -q revoked answer || { say "$machine did not refuse a revoked token: $(cat answer)" && return 1; }
  done
}

step "Either key server stands in for the other, and their ledgers merge"
play keyserver ledger
opened=$(($(counts 31 | json_field objects_opened rehearsal) + 3))
for number in 31 32; do
  on keyserver "$number" systemctl stop popcorn
  get 2
  on keyserver "$number" systemctl start popcorn
  eventually 90 ready keyserver "$number"
done
# This one is still in the write-ahead log when the ledger is copied.
get 2
play keyserver ledger
for number in 31 32; do
  [ "$(counts "$number" | json_field objects_opened rehearsal)" = "$opened" ] || die "of $opened openings, a key server has $(counts "$number")."
done
play keyserver ledger
if grep -E 'changed=[1-9]' last.log; then die "the second merge added counts."; fi

step "A revoked token stays refused after an upgrade, a restart and a wiped disk"
popcorn token third --signing-key signing-key.json --subscriber leaver -o leaver.json
get 2 leaver.json
(cd deploy/keyserver && popcorn revoke "$work/third" --signing-key "$work/signing-key.json" --subscriber leaver)
eventually 30 all_refuse leaver.json
on b 21 test -s /var/lib/popcorn/revocations.json
if on b 21 grep leaver /var/lib/popcorn/revocations.json; then die "a domain knows a subscriber's name."; fi
play b upgrade --limit b-1
wipe_data_disk b 21
wipe_data_disk a 11
on keyserver 31 systemctl restart popcorn
eventually 90 ready keyserver 31
all_refuse leaver.json
if get 2 leaver.json; then die "a revoked token fetched a title."; fi
grep revoked get-2.log
get 2
