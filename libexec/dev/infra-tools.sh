# shellcheck shell=bash
# What the tests of Terraform and Ansible share. Source it after libexec/tools.sh.

# venv NAME REQUIREMENT...: installs Python programs under the cache, and puts them on the path.
venv() {
  local folder=$POPCORN_CACHE/tools/$1
  shift
  if [ ! -e "$folder/.complete" ]; then
    say "Installing $* into $folder"
    { python3 -m venv --clear "$folder" && "$folder/bin/pip" install --quiet --disable-pip-version-check "$@"; } ||
      die "Python 3.11 or later, with venv, is needed."
    touch "$folder/.complete"
  fi
  PATH=$folder/bin:$PATH
}

use_ansible() { venv ansible 'ansible-core==2.19.*' 'ansible-lint>=25,<27'; }

last_release=6a50aed

# released_archive CHECKOUT: the path of the last release's archive. It does not change, so it is built once.
released_archive() {
  local folder=$POPCORN_CACHE/releases/$last_release source
  if ! ls "$folder"/popcorn-*.tar.gz >/dev/null 2>&1; then
    source=$(mktemp -d)
    git -C "$1" archive "$last_release" | tar -xf - -C "$source"
    "$source/libexec/dist" --platform "$folder" >/dev/null
    rm -rf "$source"
  fi
  ls "$folder"/popcorn-*.tar.gz
}

step() { printf '\n== %s (%s s)\n' "$*" "$SECONDS"; }

# eventually SECONDS COMMAND...: waits until the command succeeds.
eventually() {
  local until=$((SECONDS + $1))
  shift
  until "$@" >/dev/null 2>&1; do
    [ "$SECONDS" -lt "$until" ] || die "gave up waiting for: $*"
    sleep 0.5
  done
}
