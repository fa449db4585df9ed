# shellcheck shell=bash
# Boots and removes systemd test hosts, each in a network namespace on a private bridge. Expects $work.
: "${work:?}"
image=$POPCORN_CACHE/rehearsal/trixie
net=10.99.0
declare -A nspawn_pid=() loop_of=()

# Hosts reach no registry, so the image holds the packages that the roles would install, and the cluster's.
build_image() {
  local packages=(systemd systemd-sysv dbus openssh-server python3 python3-apt sudo iproute2 curl
    openjdk-21-jre-headless openssl gcc libc6-dev mdadm e2fsprogs prometheus rsync slurm-wlm)
  [ "$(cat "$image/.complete" 2>/dev/null)" != "${packages[*]}" ] || return 0
  say "Building the hosts' image in $image. This happens once and takes minutes."
  rm -rf "$image"
  mkdir -p "$image"
  debootstrap --variant=minbase trixie "$image" >"$image.log" 2>&1 || die "debootstrap failed; see $image.log."
  printf '#!/bin/sh\nexit 101\n' >"$image/usr/sbin/policy-rc.d"
  chmod +x "$image/usr/sbin/policy-rc.d"
  cp /etc/hosts "$image/etc/hosts"
  # shellcheck disable=SC2016
  unshare --mount sh -c 'mount -t proc proc "$0/proc" && DEBIAN_FRONTEND=noninteractive chroot "$0" apt-get install -qq --no-install-recommends "$@"' \
    "$image" "${packages[@]}" >>"$image.log" 2>&1 || die "the image's packages did not install; see $image.log."
  systemctl --root "$image" --quiet disable prometheus munge slurmctld slurmd
  printf '127.0.0.1 localhost\n' >"$image/etc/hosts"
  : >"$image/etc/resolv.conf"
  echo "${packages[*]}" >"$image/.complete"
}

make_network() {
  mkdir -p /run/netns
  mount -t tmpfs tmpfs /run/netns
  ip link set lo up
  ip link add hub type bridge
  ip address add "$net.1/24" dev hub
  ip link set hub up
}

cgroups_of() {
  local tree
  for tree in /sys/fs/cgroup/systemd /sys/fs/cgroup/unified /sys/fs/cgroup; do
    [ ! -e "$tree/cgroup.procs" ] || printf '%s\n' "$tree/popcorn-rehearsal-$$-$1"
  done
}

# plug_in NUMBER: makes the namespace hostNUMBER, at $net.NUMBER.
plug_in() {
  ip netns add "host$1"
  ip link add "to$1" type veth peer name eth0 netns "host$1"
  ip link set "to$1" master hub up
  ip -n "host$1" address add "$net.$1/24" dev eth0
  ip -n "host$1" link set eth0 up
  ip -n "host$1" link set lo up
}

# boot NUMBER PUBLIC_KEY: the host is at $net.NUMBER, admits that key alone, and has one blank disk, /dev/data.
boot() {
  local number=$1 host=$work/hosts/$1
  mkdir -p "$host"/{upper,scratch,root}
  mount -t overlay overlay -o "lowerdir=$image,upperdir=$host/upper,workdir=$host/scratch" "$host/root"
  chroot "$host/root" useradd --create-home --password '*' admin
  rm "$host/root"/etc/ssh/ssh_host_*
  ssh-keygen -q -t ed25519 -N '' -f "$host/root/etc/ssh/ssh_host_ed25519_key"
  printf 'admin ALL=(ALL) NOPASSWD: ALL\n' >"$host/root/etc/sudoers.d/admin"
  install -D -m 644 "$2" "$host/root/home/admin/.ssh/authorized_keys"
  printf '127.0.0.1 host%s\n' "$number" >>"$host/root/etc/hosts"
  printf 'host%s\n' "$number" >"$host/root/etc/hostname"
  truncate --size 256M "$host/disk"
  loop_of[$number]=$(losetup --find --show "$host/disk")
  plug_in "$number"
  (
    for cgroup in $(cgroups_of "$number"); do mkdir "$cgroup" && echo "$BASHPID" >"$cgroup/cgroup.procs"; done
    exec systemd-nspawn --boot --quiet --directory "$host/root" --machine "popcorn-$$-$number" --register=no --keep-unit \
      --network-namespace-path="/run/netns/host$number" --resolv-conf=off --link-journal=no --console=passive \
      --bind "${loop_of[$number]}:/dev/data"
  ) >"$host/log" 2>&1 </dev/null &
  nspawn_pid[$number]=$!
}

power_off() {
  # Its init, which takes the whole host with it.
  pkill -KILL --parent "${nspawn_pid[$1]}" || true
  wait "${nspawn_pid[$1]}" || true
  unset "nspawn_pid[$1]"
}

# Leaves nothing of it, so that another can boot at its address.
remove_host() {
  local cgroup
  [ -z "${nspawn_pid[$1]:-}" ] || power_off "$1"
  umount --lazy "$work/hosts/$1/root" || true
  [ -z "${loop_of[$1]:-}" ] || losetup --detach "${loop_of[$1]}" || true
  ip link delete "to$1" || true
  ip netns delete "host$1" || true
  for cgroup in $(cgroups_of "$1"); do
    [ ! -d "$cgroup" ] || find "$cgroup" -depth -type d -exec rmdir {} + || true
  done
  rm -rf --one-file-system "$work/hosts/$1"
}

remove_hosts() {
  local host
  for host in "$work"/hosts/*; do [ ! -d "$host" ] || remove_host "${host##*/}"; done
}
