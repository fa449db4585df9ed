# shellcheck shell=bash
# Finds, and where it can installs, the programs that Popcorn is built and run with. Source it.

POPCORN_CACHE=${POPCORN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/popcorn}

# An archive for one platform has its own Java, native kernel and SEAL here. On any other they are not found, and so not used.
PLATFORM=$(uname -sm | tr 'A-Z ' 'a-z-')
BUNDLED=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/platform/$PLATFORM

say() { printf '%s\n' "$*" >&2; }

die() {
  say "error: $*"
  exit 2
}

# bounded MINUTES PROGRAM...: stops the program after so long, where the system has timeout.
bounded() {
  local minutes=$1 status=0
  shift
  if command -v timeout >/dev/null; then
    timeout --foreground --kill-after=10 "${minutes}m" "$@" || status=$?
    [ "$status" != 124 ] || say "error: ${1##*/} had not finished after $minutes minutes, and was stopped."
    return "$status"
  fi
  "$@"
}

# locked NAME COMMAND...: one such command at a time for this user, where the system has flock.
locked() {
  local name=$1
  shift
  if command -v flock >/dev/null && mkdir -p "$POPCORN_CACHE" 2>/dev/null; then
    (
      if ! flock -n 9; then
        say "Waiting for another process, which holds $POPCORN_CACHE/$name.lock"
        flock -w 3600 9 || die "gave up on $POPCORN_CACHE/$name.lock after an hour."
      fi
      "$@" 9>&-
    ) 9>"$POPCORN_CACHE/$name.lock"
  else
    "$@"
  fi
}

# conda_install NAME PACKAGE...: installs packages under the cache. Fails when no conda client is at hand.
conda_install() {
  local prefix=$POPCORN_CACHE/tools/$1 client
  [ ! -e "$prefix/.complete" ] || return 0
  for client in micromamba mamba conda; do
    command -v "$client" >/dev/null || continue
    say "Installing ${*:2} from conda-forge into $prefix"
    rm -rf "$prefix"
    bounded 25 "$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" >&2 &&
      touch "$prefix/.complete"
    return
  done
  return 1
}

# find_tool PROGRAM PACKAGE: prints the program's path.
find_tool() {
  command -v "$1" && return
  locked "$2" conda_install "$2" "$2" || die "$1 is not installed. Install it (Debian: apt-get install $2)."
  printf '%s\n' "$POPCORN_CACHE/tools/$2/bin/$1"
}

java_major() {
  sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release" 2>/dev/null
}

java_homes() {
  local java
  printf '%s\n' "$BUNDLED/java" "${JAVA_HOME:-}"
  if java=$(command -v java); then
    java=$(readlink -f "$java")
    printf '%s\n' "${java%/bin/java}"
  fi
  printf '%s\n' "$POPCORN_CACHE/tools/jdk21/lib/jvm" /usr/lib/jvm/* /opt/java/* "$HOME"/.sdkman/candidates/java/* \
    "$HOME"/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home
}

# find_java PROGRAM [NEWEST]: prints a Java home, of release 21 to NEWEST, that has bin/PROGRAM.
find_java() {
  local program=$1 newest=${2:-999} home major
  while IFS= read -r home; do
    [ -x "$home/bin/$program" ] || continue
    major=$(java_major "$home") || continue
    if [ "${major:-0}" -ge 21 ] && [ "$major" -le "$newest" ]; then
      printf '%s\n' "$home"
      return
    fi
  done <<<"$(java_homes)"
  locked jdk21 conda_install jdk21 openjdk=21 ||
    die "no JDK 21 was found. Install one (Temurin 21, say), and set JAVA_HOME if it is in an unusual place."
  printf '%s\n' "$POPCORN_CACHE/tools/jdk21/lib/jvm"
}

# apt_install PACKAGE...: fails unless this is root on a system with apt.
apt_install() {
  [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null || return 1
  say "Installing $*"
  bounded 10 apt-get update -qq >/dev/null &&
    DEBIAN_FRONTEND=noninteractive bounded 30 apt-get install -qq --no-install-recommends "$@" >/dev/null
}
