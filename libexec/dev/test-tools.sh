# shellcheck shell=bash
# Sourced from the root of the checkout, after tools.sh: sets up what the end-to-end tests need.

POPCORN_SEAL_LIB=$(libexec/seal)
POPCORN_KERNEL_LIB=$(libexec/kernel)
JAVA_HOME=$(find_java javac 21)
export POPCORN_SEAL_LIB POPCORN_KERNEL_LIB JAVA_HOME
# The end-to-end tests go through the launchers, which build on first use.
bin/popcorn --version

libexec/ffmpeg >/dev/null
libexec/dev/chromium >/dev/null

# The tests start dozens of servers, and an archive of one's classes takes a third off each start.
archive=tools/cli/target/tests.jsa
if [ ! "$archive" -nt tools/cli/target/launcher.stamp ]; then
  POPCORN_JAVA_OPTS="-XX:TieredStopAtLevel=1 -XX:ObjectAlignmentInBytes=8 -XX:ArchiveClassesAtExit=$archive" bounded 5 \
    bin/popcorn serve system/src/test/resources/format-1/library --machine a-1 --stop-with-stdin </dev/null >/dev/null 2>&1
fi
