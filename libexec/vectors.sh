# shellcheck shell=bash
# What a JVM that runs a kernel needs beyond kernel.options. Expects tools.sh and $root.
: "${root:?}"

find_kernel() {
  POPCORN_KERNEL_LIB=$("$root/libexec/kernel")
  export POPCORN_KERNEL_LIB
  # Stripes' buffers should be of huge pages, which glibc gives only to blocks that it maps on their own. A fixed threshold
  # for that also fixes the one for giving memory back, which is then too low.
  export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=4194304:glibc.malloc.trim_threshold=16777216${GLIBC_TUNABLES:+:$GLIBC_TUNABLES}
}

# HotSpot leaves AVX-512 off on some processors that have it, since it slows ordinary programs there.
WIDE_VECTORS="-XX:UseAVX=3 -XX:MaxVectorSize=64"

avx512_processor() { grep -qw avx512f /proc/cpuinfo 2>/dev/null && grep -m1 '^model name' /proc/cpuinfo; }

default_vector_bytes() { "$1/bin/java" -XX:+PrintFlagsFinal -version 2>/dev/null | awk '$2 == "MaxVectorSize" { print $4 }'; }

# kernel_rates OPTIONS: prints the Java loops' Gbps at a few batches, one to a line.
kernel_rates() {
  POPCORN_KERNEL_LIB=none POPCORN_JAVA_OPTS=$1 "$root/bin/popcorn" bench kernel --batch 64,1024,64,1024 --rows 2048 --seconds 0.3 --format json 2>/dev/null </dev/null |
    sed -n 's/.*"gbps": *\([0-9.]*\).*/\1/p'
}

# choose_vectors JAVA_HOME FILE: writes the quicker options, which may be none, unless the file has them already.
choose_vectors() {
  local bytes options=
  [ ! -e "$2" ] || return 0
  bytes=$(default_vector_bytes "$1")
  if [ "${bytes:-64}" -lt 64 ]; then
    say "Timing the kernel with and without AVX-512. This happens once."
    local narrow wide
    narrow=$(kernel_rates "-XX:MaxVectorSize=$bytes") && wide=$(kernel_rates "$WIDE_VECTORS") || return 0
    if paste <(printf '%s\n' "$narrow") <(printf '%s\n' "$wide") | awk '{ gain += log($2 / $1) } END { exit !(gain > 0) }'; then
      options=$WIDE_VECTORS
    fi
  fi
  printf '%s\n' "$options" >"$2.$$" && mv "$2.$$" "$2"
}

# Prints the JVM options that turn AVX-512 on, where it is off and measures faster, and the user has not chosen.
vector_options() {
  local processor home file
  case ${POPCORN_JAVA_OPTS:-} in *UseAVX* | *MaxVectorSize* | *popcorn.vector.bits* | *TieredStopAtLevel*) return 0 ;; esac
  processor=$(avx512_processor) && home=$(find_java java) && mkdir -p "$POPCORN_CACHE" 2>/dev/null || return 0
  file=$POPCORN_CACHE/vectors-$(printf '%s\n' "$processor" | cat - "$home/release" | cksum | cut -d' ' -f1)
  [ -e "$file" ] || locked vectors choose_vectors "$home" "$file"
  [ ! -e "$file" ] || cat "$file"
}
